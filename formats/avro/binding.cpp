#include "formats/avro/binding.hpp"

#include <algorithm>

#include "core/errors.hpp"

namespace weir::avro {
namespace {

enum class Direction : uint8_t { read, write };

Conversion only_if(bool condition, Conversion conversion) {
  return condition ? conversion : Conversion::none;
}

Conversion of_whole_number(Kind kind, const Type& type, Direction direction) {
  if (type.is_integer() || type.is(TypeKind::date)) return Conversion::integer;
  if (type.is(TypeKind::time)) return Conversion::time;
  if (type.is_timestamp()) return only_if(kind == Kind::int64, Conversion::timestamp);
  return only_if(type.is_floating() && direction == Direction::read, Conversion::real);
}

Conversion of_bytes(const Node& node, const Type& type) {
  if (type.is(TypeKind::decimal)) {
    return only_if(node.kind != Kind::string && node.scale <= Type::max_decimal_precision,
                   Conversion::decimal);
  }
  if (type.is_text()) return only_if(node.scale < 0, Conversion::text);
  return only_if(type.is_binary(), Conversion::binary);
}

Conversion conversion_of(const Node& node, const Type& type, Direction direction) {
  const bool reads = direction == Direction::read;
  switch (node.kind) {
    case Kind::null: return Conversion::null;
    case Kind::boolean: return only_if(type.is(TypeKind::boolean), Conversion::boolean);
    case Kind::int32:
    case Kind::int64: return of_whole_number(node.kind, type, direction);
    case Kind::float32:
      return only_if(reads ? type.is_floating() : type.is(TypeKind::float32), Conversion::real);
    case Kind::float64:
      return only_if(reads ? type.is(TypeKind::float64) : type.is_floating(), Conversion::real);
    case Kind::bytes:
    case Kind::string:
    case Kind::fixed: return of_bytes(node, type);
    case Kind::enumeration: return only_if(type.is_text(), Conversion::symbol);
    case Kind::record: return only_if(type.is(TypeKind::row), Conversion::record);
    case Kind::array: return only_if(type.is(TypeKind::array), Conversion::array);
    case Kind::map:
      return only_if(
          type.fields().size() == 2 && type.storage() == Storage::list && type.fields()[0].type.is_text(),
          Conversion::map);
    default: return Conversion::choice;
  }
}

std::string path_of(const std::string& parent, const std::string& field) {
  return parent.empty() ? field : parent + '.' + field;
}

class Binder {
public:
  explicit Binder(Direction direction) : direction_{direction} {}

  /// Throws if no value of `node` but null could be converted.
  Binding required(const Node& node, const Type& type, const FieldUse& use, const std::string& path) const {
    Binding binding = bind(node, type, use, path);
    if (binding.conversion == Conversion::none) throw binding.mismatch(type);
    if (binding.conversion != Conversion::choice) return binding;
    const auto unfit = std::ranges::find(binding.parts, Conversion::none, &Binding::conversion);
    const auto holds_values = [](const Binding& branch) { return branch.conversion > Conversion::null; };
    if (unfit != binding.parts.end() && std::ranges::none_of(binding.parts, holds_values)) {
      throw unfit->mismatch(type);
    }
    return binding;
  }

private:
  Binding bind(const Node& node, const Type& type, const FieldUse& use, const std::string& path) const {
    Binding binding{&node, conversion_of(node, type, direction_), path};
    if (binding.conversion == Conversion::record) {
      bind_fields(binding, type.fields(), use);
    } else if (binding.conversion == Conversion::choice) {
      for (const Member& branch : node.members) binding.parts.push_back(bind(*branch.node, type, use, path));
    } else if (binding.conversion == Conversion::array || binding.conversion == Conversion::map) {
      binding.parts.push_back(required(*node.members.front().node, type.fields().back().type, {}, path));
    }
    return binding;
  }

  void bind_fields(Binding& record, const Schema& fields, const FieldUse& use) const {
    std::vector<bool> is_bound(fields.size());
    for (const Member& member : record.node->members) {
      const size_t field = std::ranges::find(fields, member.name, &Field::name) - fields.begin();
      const std::string path = path_of(record.path, member.name);
      if (field < fields.size() && use.field(field).used && !is_bound[field]) {
        record.parts.push_back(required(*member.node, fields[field].type, use.field(field), path));
        record.parts.back().field = field;
        is_bound[field] = true;
      } else if (direction_ == Direction::read) {
        record.parts.push_back({member.node.get(), Conversion::skip, path});
      } else {
        throw input_error("the Avro schema has the field `{}`, which the table lacks", path);
      }
    }
    for (size_t field = 0; field < fields.size(); ++field) {
      if (is_bound[field]) continue;
      if (direction_ == Direction::write || (use.field(field).used && !fields[field].type.nullable())) {
        throw input_error("column `{}`: the Avro schema has no such field",
                          path_of(record.path, fields[field].name));
      }
      record.absent.push_back(field);
    }
  }

  Direction direction_;
};

}  // namespace

Error Binding::mismatch(const Type& type) const {
  if (path.empty()) return input_error("a row needs an Avro record, not `{}`", name_of(node->kind));
  return input_error("column `{}`: {} does not match the Avro type `{}`", path, type.to_string(),
                     name_of(node->kind));
}

Binding bind_for_reading(const Node& writer, const Schema& columns, const FieldUse& use) {
  return Binder{Direction::read}.required(writer, Type::row(columns), use, "");
}

Binding bind_for_writing(const Node& schema, const Schema& columns) {
  return Binder{Direction::write}.required(schema, Type::row(columns), {}, "");
}

}  // namespace weir::avro
