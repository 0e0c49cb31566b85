#include "weir/type.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "core/errors.hpp"
#include "core/sql_text.hpp"
#include "core/wording.hpp"

namespace weir {
namespace {

struct KindTraits {
  std::string_view name;
  Storage storage;
};

constexpr auto kind_traits = std::to_array<KindTraits>({
    {"NULL", Storage::boolean},
    {"BOOLEAN", Storage::boolean},
    {"TINYINT", Storage::int64},
    {"SMALLINT", Storage::int64},
    {"INT", Storage::int64},
    {"BIGINT", Storage::int64},
    {"DECIMAL", Storage::decimal},
    {"FLOAT", Storage::float64},
    {"DOUBLE", Storage::float64},
    {"CHAR", Storage::string},
    {"VARCHAR", Storage::string},
    {"BINARY", Storage::string},
    {"VARBINARY", Storage::string},
    {"VARIANT", Storage::string},
    {"DATE", Storage::int64},
    {"TIME", Storage::int64},
    {"TIMESTAMP", Storage::timestamp},
    {"TIMESTAMP_LTZ", Storage::timestamp},
    {"INTERVAL MONTH", Storage::int64},
    {"INTERVAL SECOND(3)", Storage::int64},
    {"ARRAY", Storage::list},
    {"MAP", Storage::list},
    {"MULTISET", Storage::list},
    {"ROW", Storage::row},
    {"RAW", Storage::opaque},
});
static_assert(kind_traits.size() == static_cast<size_t>(TypeKind::opaque) + 1);

const KindTraits& traits_of(TypeKind kind) { return kind_traits[static_cast<size_t>(kind)]; }

std::string spell_fields(const Schema& fields, Type::Spelling spelling) {
  return joined(fields, ", ", [spelling](const Field& field) {
    return quote_identifier(field.name) + " " + field.type.to_string(spelling);
  });
}

std::string spell(const Type& type, Type::Spelling spelling) {
  const std::string_view name = traits_of(type.kind()).name;
  if (spelling == Type::Spelling::brief) {
    if (type.is(TypeKind::varchar) && type.length() == Type::max_length) return "STRING";
    if (type.is(TypeKind::varbinary) && type.length() == Type::max_length) return "BYTES";
  } else if (type.is(TypeKind::timestamp_ltz)) {
    return fmt::format("TIMESTAMP({}) WITH LOCAL TIME ZONE", type.precision());
  }
  if (!type.class_name().empty()) {
    return fmt::format("STRUCTURED<{}{}{}>", quote_literal(type.class_name()),
                       type.fields().empty() ? "" : ", ", spell_fields(type.fields(), spelling));
  }
  if (type.is_text() || type.is_binary() || type.is_timestamp() || type.is(TypeKind::time)) {
    return fmt::format("{}({})", name, type.length());
  }
  switch (type.kind()) {
    case TypeKind::decimal: return fmt::format("{}({}, {})", name, type.precision(), type.scale());
    case TypeKind::array:
    case TypeKind::multiset: return fmt::format("{}<{}>", name, type.element().to_string(spelling));
    case TypeKind::map:
      return fmt::format("{}<{}, {}>", name, type.key().to_string(spelling),
                         type.value().to_string(spelling));
    case TypeKind::row: return fmt::format("{}<{}>", name, spell_fields(type.fields(), spelling));
    default: return std::string{name};
  }
}

}  // namespace

// A few short views, each with ROW(r, r) of the one before, would make a type that no memory holds. Bounding
// types here bounds every walk over a type or a column.
struct Type::Inner {
  static constexpr size_t max_parts = 100'000;
  static constexpr size_t max_depth = 1000;

  explicit Inner(Schema all_fields, std::string name = {})
      : fields{std::move(all_fields)}, class_name{std::move(name)}, parts{fields.size()} {
    for (const Field& field : fields) {
      if (const Inner* inner = field.type.inner_.get()) {
        parts += inner->parts;
        depth = std::max(depth, inner->depth + 1);
      }
    }
    if (parts > max_parts)
      throw input_error("a type has more than {} fields, counting nested ones", max_parts);
    if (depth > max_depth) throw input_error("a type is nested more than {} levels deep", max_depth);
  }

  Schema fields;
  std::string class_name;
  size_t parts;
  size_t depth = 1;
};

Type::Type(TypeKind kind, Schema fields) : kind_{kind}, inner_{std::make_shared<Inner>(std::move(fields))} {}

Type Type::array(Type element) { return {TypeKind::array, {{"element", std::move(element)}}}; }

Type Type::map(Type key, Type value) {
  return {TypeKind::map, {{"key", std::move(key)}, {"value", std::move(value)}}};
}

Type Type::multiset(Type element) {
  return {TypeKind::multiset, {{"element", std::move(element)}, {"count", integer().not_null()}}};
}

Type Type::row(Schema fields) { return {TypeKind::row, std::move(fields)}; }

Type Type::structured(std::string class_name, Schema fields) {
  Type type{TypeKind::row};
  type.inner_ = std::make_shared<Inner>(std::move(fields), std::move(class_name));
  return type;
}

Storage Type::storage() const { return traits_of(kind_).storage; }

const Schema& Type::fields() const {
  static const Schema none;
  return inner_ ? inner_->fields : none;
}

std::string_view Type::class_name() const { return inner_ ? inner_->class_name : std::string_view{}; }

const Type& Type::element() const { return fields().at(0).type; }
const Type& Type::key() const { return fields().at(0).type; }
const Type& Type::value() const { return fields().at(1).type; }

Type Type::with_inner_types(const std::vector<Type>& types) const {
  Schema fields = inner_->fields;
  for (size_t i = 0; i < types.size(); ++i) fields.at(i).type = types[i];
  Type type = *this;
  type.inner_ = std::make_shared<Inner>(std::move(fields), inner_->class_name);
  return type;
}

Type Type::with_nullable(bool nullable) const {
  Type type = *this;
  type.nullable_ = nullable;
  return type;
}

std::string Type::to_string(Spelling spelling) const {
  return spell(*this, spelling) + (nullable_ ? "" : " NOT NULL");
}

bool operator==(const Type& left, const Type& right) {
  return left.kind_ == right.kind_ && left.nullable_ == right.nullable_ && left.size_ == right.size_ &&
         left.scale_ == right.scale_ &&
         (left.inner_ == right.inner_ ||
          (left.fields() == right.fields() && left.class_name() == right.class_name()));
}

std::vector<Type> types_of(const Schema& schema) {
  std::vector<Type> types;
  types.reserve(schema.size());
  for (const Field& field : schema) types.push_back(field.type);
  return types;
}

}  // namespace weir
