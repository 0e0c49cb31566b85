#include "expressions/casts/coercion.hpp"

#include <algorithm>

namespace weir {
namespace {

using TypeRelation = bool (*)(const Type&, const Type&);
using TypeMerge = std::optional<Type> (*)(const Type&, const Type&);

bool same_shape(const Type& left, const Type& right) {
  return left.kind() == right.kind() && left.fields().size() == right.fields().size();
}

bool holds_inside(const Type& from, const Type& to, TypeRelation relation) {
  return same_shape(from, to) &&
         std::ranges::equal(from.fields(), to.fields(), relation, &Field::type, &Field::type);
}

std::optional<Type> merge_inside(const Type& left, const Type& right, TypeMerge merge) {
  if (!same_shape(left, right)) return std::nullopt;
  std::vector<Type> inner;
  for (size_t i = 0; i < left.fields().size(); ++i) {
    const auto merged = merge(left.fields()[i].type, right.fields()[i].type);
    if (!merged) return std::nullopt;
    inner.push_back(*merged);
  }
  return left.with_inner_types(inner);
}

/// Where 38 digits do not hold both, the fraction gives way.
Type common_decimal(const Type& left, const Type& right) {
  const int whole = std::max(whole_digits(left), whole_digits(right));
  const int scale = std::min(std::max(left.scale(), right.scale()), Type::max_decimal_precision - whole);
  return Type::decimal(whole + scale, scale);
}

Type common_number(const Type& left, const Type& right) {
  const bool has_decimal = left.is(TypeKind::decimal) || right.is(TypeKind::decimal);
  if (!has_decimal) return Type{std::max(left.kind(), right.kind())};
  return left.is_floating() || right.is_floating() ? Type::float64() : common_decimal(left, right);
}

/// Values of different lengths are not padded.
Type common_string(const Type& left, const Type& right) {
  if (left.kind() == right.kind() && left.length() == right.length()) return left;
  const int length = std::max(left.length(), right.length());
  return left.is_text() ? Type::varchar(length) : Type::varbinary(length);
}

std::optional<Type> common_type_of_values(const Type& left, const Type& right) {
  if (left.is(TypeKind::null)) return right;
  if (right.is(TypeKind::null)) return left;
  if (left.is_numeric() && right.is_numeric()) return common_number(left, right);
  if ((left.is_text() && right.is_text()) || (left.is_binary() && right.is_binary()))
    return common_string(left, right);
  if (left.is_nested()) return merge_inside(left, right, common_type);
  if (left.kind() != right.kind() && !(left.is_timestamp() && right.is_timestamp())) return std::nullopt;
  return Type{std::max(left.kind(), right.kind()), std::max(left.precision(), right.precision())};
}

/// The type that text is read as when it is compared with a value of `type`.
std::optional<Type> type_to_read_text_as(const Type& type) {
  if (type.is_numeric()) return common_number(type, Type::bigint());
  if (type.is_datetime() || type.is(TypeKind::boolean)) return type;
  return std::nullopt;
}

bool can_cast_temporal(const Type& from, const Type& to) {
  return from.is_datetime() && to.is_datetime() && (from.is_timestamp() || to.is_timestamp());
}

}  // namespace

Type as_decimal(const Type& type) {
  if (type.is(TypeKind::decimal)) return type;
  return Type::decimal(whole_digits(type), 0).with_nullable(type.nullable());
}

int whole_digits(const Type& type) {
  switch (type.kind()) {
    case TypeKind::tinyint: return 3;
    case TypeKind::smallint: return 5;
    case TypeKind::integer: return 10;
    case TypeKind::bigint: return 19;
    default: return type.precision() - type.scale();
  }
}

bool can_cast(const Type& from, const Type& to) {
  if (from.is(TypeKind::null)) return true;
  if (to.is_text()) return !from.is(TypeKind::opaque);
  if (from.is_nested()) return holds_inside(from, to, can_cast);
  if (from.kind() == to.kind()) return true;
  const auto is_countable = [](const Type& type) { return type.is_numeric() || type.is(TypeKind::boolean); };
  if (is_countable(to)) return is_countable(from) || from.is_text();
  if (to.is_binary()) return from.is_binary() || from.is_text();
  return (from.is_text() && to.is_datetime()) || can_cast_temporal(from, to);
}

bool can_cast_implicitly(const Type& from, const Type& to) {
  if (from.is(TypeKind::null)) return true;
  if (from.is_nested()) return holds_inside(from, to, can_cast_implicitly);
  if (from.is_numeric() && to.is_numeric()) return to.is(TypeKind::decimal) || from.kind() <= to.kind();
  if (from.is_timestamp() && to.is_timestamp()) return true;
  if (from.is(TypeKind::timestamp) && to.is_datetime()) return true;
  return from.kind() == to.kind() || (from.is_text() && to.is_text()) || (from.is_binary() && to.is_binary());
}

std::optional<Type> common_type(const Type& left, const Type& right) {
  const auto common = common_type_of_values(left, right);
  if (!common) return std::nullopt;
  return common->with_nullable(left.nullable() || right.nullable());
}

std::optional<Type> common_type(std::span<const Type> types) {
  if (types.empty()) return std::nullopt;
  std::optional<Type> common = types.front();
  for (const Type& type : types) {
    if (common) common = common_type(*common, type);
  }
  return common;
}

std::optional<Type> comparison_type(const Type& left, const Type& right) {
  if (auto common = common_type(left, right)) return common;
  if (left.is_nested()) return merge_inside(left, right, comparison_type);
  if (left.is_text() == right.is_text()) return std::nullopt;
  return type_to_read_text_as(left.is_text() ? right : left);
}

}  // namespace weir
