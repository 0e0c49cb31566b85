#include "core/compare.hpp"

#include <algorithm>
#include <cmath>

#include "core/storage.hpp"

namespace weir {
namespace {

std::weak_ordering compare_scalars(bool left, bool right) {
  return static_cast<int>(left) <=> static_cast<int>(right);
}

template <class T>
std::weak_ordering compare_scalars(const T& left, const T& right) {
  return left <=> right;
}

std::weak_ordering compare_scalars(double left, double right) {
  if (std::isnan(left) || std::isnan(right)) return compare_scalars(std::isnan(left), std::isnan(right));
  return compare_scalars(left > right, left < right);
}

std::weak_ordering compare_children(const Column& left, RowIndex left_row, const Column& right,
                                    RowIndex right_row) {
  for (size_t i = 0; i < left.children().size(); ++i) {
    const std::weak_ordering order = compare_values(left.child(i), left_row, right.child(i), right_row);
    if (std::is_neq(order)) return order;
  }
  return std::weak_ordering::equivalent;
}

std::weak_ordering compare_lists(const Column& left, ListRef left_list, const Column& right,
                                 ListRef right_list) {
  for (RowIndex i = 0; i < std::min(left_list.size, right_list.size); ++i) {
    const std::weak_ordering order = compare_children(left, left_list.first + i, right, right_list.first + i);
    if (std::is_neq(order)) return order;
  }
  return left_list.size <=> right_list.size;
}

}  // namespace

std::weak_ordering compare_values(const Column& left, RowIndex left_row, const Column& right,
                                  RowIndex right_row) {
  if (left.is_null(left_row) || right.is_null(right_row))
    return compare_scalars(right.is_null(right_row), left.is_null(left_row));
  const Storage storage = left.type().storage();
  if (storage == Storage::row) return compare_children(left, left_row, right, right_row);
  if (storage == Storage::list) {
    return compare_lists(left, left.at<ListRef>(left_row), right, right.at<ListRef>(right_row));
  }
  return visit_scalar(storage, [&]<class T>(std::type_identity<T>) {
    return compare_scalars(left.at<T>(left_row), right.at<T>(right_row));
  });
}

}  // namespace weir
