#include "expressions/functions/comparators.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "core/decimal.hpp"
#include "core/storage.hpp"
#include "expressions/functions/elements.hpp"
#include "expressions/lift.hpp"

namespace weir {
namespace {

/// `value` times `factor`, or else a number further from zero than any decimal.
Int128 scale_saturating(Int128 value, Int128 factor) {
  constexpr Int128 beyond = decimal::powers_of_ten.back();
  Int128 scaled = 0;
  if (__builtin_mul_overflow(value, factor, &scaled)) return value < 0 ? -beyond : beyond;
  return scaled;
}

template <class Compare>
ColumnFunction compare_across_scales(int left_scale, int right_scale) {
  const int scale = std::max(left_scale, right_scale);
  return lift([left_factor = decimal::powers_of_ten[scale - left_scale],
               right_factor = decimal::powers_of_ten[scale - right_scale]](Int128 left, Int128 right) {
    return Compare{}(scale_saturating(left, left_factor), scale_saturating(right, right_factor));
  });
}

template <class Compare>
void compare_nested(std::span<const Column> inputs, const Selection& rows, ColumnBuilder& out) {
  for (const RowIndex row : rows)
    out.set<bool>(row, Compare{}(Element{inputs.data(), row}, Element{&inputs[1], row}));
}

template <class Compare>
ColumnFunction comparator_for(const Type& left, const Type& right) {
  if (left.is_nested()) return {.loop = compare_nested<Compare>};
  if (left.scale() != right.scale()) return compare_across_scales<Compare>(left.scale(), right.scale());
  return visit_scalar(left.storage(), []<class T>(std::type_identity<T>) {
    return lift([](const T& a, const T& b) { return Compare{}(a, b); });
  });
}

class ConstantSet {
public:
  explicit ConstantSet(std::span<const Column> constants) {
    for (const Column& value : constants) {
      if (value.is_null(0)) {
        has_null_ = true;
      } else if (!value.type().is_floating()) {
        insert(value);
      } else if (const double number = value.at<double>(0); !std::isnan(number)) {
        // NaN equals nothing, and the two zeros are equal though they hash apart.
        insert(value);
        if (number == 0) insert(constant<double>(value.type(), -number));
      }
    }
  }

  bool has_null() const { return has_null_; }

  void operator()(std::span<const Column> inputs, const Selection& rows, ColumnBuilder& out) {
    hash_rows(inputs, rows, hashes_);
    for (RowIndex i = 0; i < rows.size(); ++i) {
      const bool found = contains({inputs.data(), rows[i]}, hashes_[i]);
      out.set<bool>(rows[i], found);
      if (!found && has_null_) out.set_null(rows[i]);
    }
  }

private:
  void insert(const Column& value) {
    hash_rows({&value, 1}, Selection::all(1), hashes_);
    members_.emplace(hashes_.front(), value);
  }

  bool contains(const Element& value, Hash hash) const {
    const auto [first, last] = members_.equal_range(hash);
    return std::any_of(first, last, [&](const auto& member) { return value == Element{&member.second, 0}; });
  }

  std::unordered_multimap<Hash, Column> members_;
  bool has_null_ = false;
  std::vector<Hash> hashes_;
};

}  // namespace

ColumnFunction comparator(Relation relation, const Type& left, const Type& right) {
  switch (relation) {
    case Relation::equal: return comparator_for<std::equal_to<>>(left, right);
    case Relation::not_equal: return comparator_for<std::not_equal_to<>>(left, right);
    case Relation::less: return comparator_for<std::less<>>(left, right);
    default: return comparator_for<std::less_equal<>>(left, right);
  }
}

ColumnFunction membership_test(std::span<const Column> constants) {
  const ConstantSet set{constants};
  return {.loop = set, .gives_null = set.has_null(), .inputs = {0}};
}

}  // namespace weir
