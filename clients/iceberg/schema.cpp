#include "clients/iceberg/schema.hpp"

#include <algorithm>
#include <array>

#include "core/errors.hpp"
#include "core/name_index.hpp"
#include "core/number_text.hpp"
#include "core/take.hpp"
#include "core/wording.hpp"

namespace weir::iceberg {
namespace {

constexpr int micro_digits = 6;
constexpr int uuid_size = 16;

/// Those without parameters.
std::array<Field, 11> plain_types() {
  return {{{"boolean", Type::boolean()},
           {"int", Type::integer()},
           {"long", Type::bigint()},
           {"float", Type::float32()},
           {"double", Type::float64()},
           {"date", Type::date()},
           {"time", Type::time(3)},
           {"timestamp", Type::timestamp(micro_digits)},
           {"timestamptz", Type::timestamp_ltz(micro_digits)},
           {"string", Type::string()},
           {"binary", Type::bytes()}}};
}

std::string path_of(const std::string& parent, const std::string& name) {
  return parent.empty() ? name : parent + '.' + name;
}

/// As Flink's connector maps types. The result is nullable.
Type primitive_for(const Type& type, const std::string& path) {
  if (type.is(TypeKind::decimal) || type.is(TypeKind::binary)) return type.with_nullable(true);
  if (type.is(TypeKind::tinyint) || type.is(TypeKind::smallint)) return Type::integer();
  if (type.is_text()) return Type::string();
  for (const Field& plain : plain_types()) {
    if (plain.type.kind() == type.kind()) return plain.type;
  }
  throw input_error("column `{}`: Iceberg has no type for {}", path, type.to_string());
}

/// Without what is inside. A MULTISET is a map to counts.
Type container_for(const Type& type) {
  if (type.is(TypeKind::row)) return Type::row({});
  return type.is(TypeKind::array) ? Type::array({}) : Type::map({}, {});
}

// The fields of a struct get their ids before any that is inside them.
TableField new_field(int id, const Field& column, const std::string& path, int& last_id) {
  const Type& type = column.type;
  const Type stored = type.is_nested() ? container_for(type) : primitive_for(type, path);
  TableField field{id, column.name, stored.with_nullable(type.nullable())};
  if (!type.is_nested()) return field;
  if (type.fields().empty()) throw input_error("column `{}`: Parquet cannot hold a ROW without fields", path);
  int inner_id = last_id;
  last_id += static_cast<int>(type.fields().size());
  std::vector<TableField> inner;
  for (const Field& part : type.fields())
    inner.push_back(
        new_field(++inner_id, part, type.is(TypeKind::row) ? path_of(path, part.name) : path, last_id));
  if (stored.is(TypeKind::map)) inner[0].type = inner[0].type.not_null();
  return field.with_inner(std::move(inner));
}

/// The length of a `fixed` is checked for each value.
bool can_hold(const Type& stored, const Type& given) {
  if (given.is(TypeKind::decimal))
    return stored.is(TypeKind::decimal) && stored.scale() == given.scale() &&
           stored.precision() >= given.precision();
  return stored.kind() == given.kind() || (stored.is_binary() && given.is_binary()) ||
         (stored.is(TypeKind::bigint) && given.is(TypeKind::integer)) ||
         (stored.is(TypeKind::float64) && given.is(TypeKind::float32));
}

TableField field_for(const TableField& stored, const Type& declared, const std::string& path);

std::vector<TableField> members_for(const TableField& stored, const Schema& declared,
                                    const std::string& path) {
  const NameIndex stored_names{stored.inner, &TableField::name};
  std::vector<TableField> members;
  for (const auto& [name, type] : declared) {
    const std::optional<size_t> found = stored_names.find(name);
    if (!found) {
      throw input_error("it has no column `{}`", path_of(path, name))
          .hint(did_you_mean(name, names_of(stored.inner)));
    }
    members.push_back(field_for(stored.inner[*found], type, path_of(path, name)));
  }
  const NameIndex declared_names{declared, &Field::name};
  for (const TableField& member : stored.inner) {
    if (!member.type.nullable() && !declared_names.find(member.name))
      throw input_error("it requires the column `{}`, which is not declared", path_of(path, member.name));
  }
  return members;
}

TableField field_for(const TableField& stored, const Type& declared, const std::string& path) {
  if (!can_hold(stored.type,
                declared.is_nested() ? container_for(declared) : primitive_for(declared, path))) {
    throw input_error("column `{}` is declared as {}, but is stored as {}", path,
                      declared.with_nullable(true).to_string(), stored.type.with_nullable(true).to_string());
  }
  if (!declared.is_nested()) return stored;
  if (declared.is(TypeKind::row)) return stored.with_inner(members_for(stored, declared.fields(), path));
  std::vector<TableField> inner;
  inner.reserve(stored.inner.size());
  for (size_t i = 0; i < stored.inner.size(); ++i)
    inner.push_back(field_for(stored.inner[i], declared.fields()[i].type, path));
  return stored.with_inner(std::move(inner));
}

/// Negative if there is none that fits an `int`.
int take_number(std::string_view& text) {
  take_prefix(text, " ");
  const int64_t number = parse_integer(take_digits(text)).value_or(-1);
  return number > Type::max_length ? -1 : static_cast<int>(number);
}

}  // namespace

TableField TableField::with_inner(std::vector<TableField> fields) const {
  Schema parts;
  for (const TableField& field : fields) parts.push_back({field.name, field.type});
  const Type nested = type.is(TypeKind::row)     ? Type::row(parts)
                      : type.is(TypeKind::array) ? Type::array(parts[0].type)
                                                 : Type::map(parts[0].type, parts[1].type);
  return {id, name, nested.with_nullable(type.nullable()), false, std::move(fields)};
}

TableField struct_of(std::vector<TableField> fields, int id, std::string name) {
  return TableField{id, std::move(name), Type::row({})}.with_inner(std::move(fields));
}

TableField schema_for(const Schema& columns) {
  int last_id = 0;
  return new_field(0, {"", Type::row(columns)}, "", last_id);
}

int highest_id(const TableField& field) {
  int highest = field.id;
  for (const TableField& part : field.inner) highest = std::max(highest, highest_id(part));
  return highest;
}

TableField fields_for(const TableField& schema, const Schema& columns) {
  return field_for(schema, Type::row(columns), "");
}

std::vector<size_t> path_to(const TableField& schema, int id) {
  if (!schema.type.is(TypeKind::row)) return {};
  for (size_t i = 0; i < schema.inner.size(); ++i) {
    std::vector<size_t> path = path_to(schema.inner[i], id);
    if (path.empty() && schema.inner[i].id != id) continue;
    path.insert(path.begin(), i);
    return path;
  }
  return {};
}

const TableField& field_at(const TableField& schema, std::span<const size_t> path) {
  const TableField* field = &schema.inner[path.front()];
  for (const size_t position : path.subspan(1)) field = &field->inner[position];
  return *field;
}

std::string type_name(const TableField& field) {
  const Type& type = field.type;
  if (field.is_uuid) return "uuid";
  if (type.is(TypeKind::decimal)) return fmt::format("decimal({}, {})", type.precision(), type.scale());
  if (type.is(TypeKind::binary)) return fmt::format("fixed[{}]", type.length());
  const auto plain = plain_types();
  return std::ranges::find(plain, type.kind(), [](const Field& each) { return each.type.kind(); })->name;
}

TableField primitive_named(const std::string& name) {
  if (name == "uuid") return {.type = Type::binary(uuid_size), .is_uuid = true};
  for (const Field& plain : plain_types()) {
    if (plain.name == name) return {.type = plain.type};
  }
  std::string_view rest = name;
  if (take_prefix(rest, "fixed[")) {
    if (const int length = take_number(rest); length > 0 && rest == "]")
      return {.type = Type::binary(length)};
  } else if (take_prefix(rest, "decimal(")) {
    const int precision = take_number(rest);
    const int scale = take_prefix(rest, ",") ? take_number(rest) : -1;
    if (rest == ")" && precision > 0 && precision <= Type::max_decimal_precision && scale >= 0 &&
        scale <= precision)
      return {.type = Type::decimal(precision, scale)};
  }
  throw input_error("the type {} is not supported", quoted_excerpt(name));
}

}  // namespace weir::iceberg
