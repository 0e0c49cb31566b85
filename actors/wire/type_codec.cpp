#include "actors/wire/type_codec.hpp"

#include <algorithm>

namespace weir::wire {
namespace {

/// That of the parser, and room for the rows that the planner wraps values in.
constexpr int deepest_nesting = 1024;

Type scalar_type(TypeKind kind, Reader& in) {
  const auto size = in.take<int32_t>();
  const auto scale = in.take<int32_t>();
  const Type type{kind, size, scale};
  const int most = type.is(TypeKind::decimal) ? Type::max_decimal_precision
                   : type.is_datetime()       ? Type::max_time_precision
                                              : Type::max_length;
  if (size < 0 || size > most || scale < 0 || scale > std::min(size, Type::max_decimal_precision))
    throw malformed("a type has an impossible size");
  return type;
}

Type type_at_depth(Reader& in, int depth);

Type row_type(Reader& in, int depth) {
  std::string class_name{in.take_text()};
  Schema fields;
  for (auto left = in.take<uint32_t>(); left > 0; --left)
    fields.push_back({std::string{in.take_text()}, type_at_depth(in, depth + 1)});
  return class_name.empty() ? Type::row(std::move(fields))
                            : Type::structured(std::move(class_name), std::move(fields));
}

Type type_of_kind(TypeKind kind, Reader& in, int depth) {
  switch (kind) {
    case TypeKind::array: return Type::array(type_at_depth(in, depth + 1));
    case TypeKind::multiset: return Type::multiset(type_at_depth(in, depth + 1));
    case TypeKind::map: {
      Type key = type_at_depth(in, depth + 1);
      return Type::map(std::move(key), type_at_depth(in, depth + 1));
    }
    case TypeKind::row: return row_type(in, depth);
    default: return scalar_type(kind, in);
  }
}

Type type_at_depth(Reader& in, int depth) {
  if (depth > deepest_nesting) throw malformed("a type is nested too deeply");
  const auto kind = in.take<TypeKind>();
  if (kind >= TypeKind::opaque) throw malformed("a type is unknown");
  const bool nullable = in.take_flag();
  return type_of_kind(kind, in, depth).with_nullable(nullable);
}

}  // namespace

void write_type(Writer& out, const Type& type) {
  if (type.is(TypeKind::opaque)) throw input_error("opaque C++ values cannot be sent to another node");
  out.put(type.kind());
  out.put(type.nullable());
  if (type.is(TypeKind::row)) {
    out.put_text(type.class_name());
    out.put<uint32_t>(type.fields().size());
    for (const Field& field : type.fields()) {
      out.put_text(field.name);
      write_type(out, field.type);
    }
  } else if (type.is(TypeKind::multiset)) {
    write_type(out, type.element());
  } else if (type.is_nested()) {
    for (const Field& field : type.fields()) write_type(out, field.type);
  } else {
    out.put<int32_t>(type.length());
    out.put<int32_t>(type.scale());
  }
}

Type read_type(Reader& in) { return type_at_depth(in, 0); }

}  // namespace weir::wire
