#include "core/errors.hpp"
#include "core/json_text.hpp"
#include "formats/avro/schema.hpp"

namespace weir::avro {
namespace {

std::string json_string(std::string_view text) {
  std::string json;
  append_json_string(json, text);
  return json;
}

std::string logical(std::string_view base, std::string_view name) {
  return fmt::format(R"({{"type":"{}","logicalType":"{}"}})", base, name);
}

/// Where a type is.
struct Place {
  /// What a record there is called.
  std::string record;
  std::string column;
  Timestamps timestamps;

  Error cannot_hold(const Type& type) const {
    return input_error("column `{}`: Avro cannot hold {}", column, type.to_string());
  }
};

std::string schema_of(const Type& type, const Place& place);

std::string fields_of(const Schema& fields, const Place& place) {
  std::string json;
  for (const Field& field : fields) {
    const Place inner{place.record + '_' + field.name, place.column.empty() ? field.name : place.column,
                      place.timestamps};
    json += fmt::format(R"({}{{"name":{},"type":{}{}}})", json.empty() ? "" : ",", json_string(field.name),
                        schema_of(field.type, inner), field.type.nullable() ? R"(,"default":null)" : "");
  }
  return json;
}

// Flink 2.2.0 puts milliseconds where its schema says microseconds, so finer ones could be read in two ways.
std::string timestamp_of(const Type& type, const Place& place) {
  if (type.precision() > 3) {
    throw place.cannot_hold(type).hint(
        "use a precision of 3, or `avro-confluent` with a `schema` of your own");
  }
  const bool is_legacy = place.timestamps == Timestamps::legacy;
  if (type.is(TypeKind::timestamp))
    return logical("long", is_legacy ? "timestamp-millis" : "local-timestamp-millis");
  if (!is_legacy) return logical("long", "timestamp-millis");
  throw place.cannot_hold(type).hint(
      "set 'avro.timestamp_mapping.legacy' = 'false', or 'avro-confluent.schema'");
}

std::string map_of(const Type& type, const Place& place) {
  if (!type.fields().front().type.is_text()) throw place.cannot_hold(type).hint("its keys must be strings");
  const Type values = type.is(TypeKind::map) ? type.value() : Type::integer();
  return fmt::format(R"({{"type":"map","values":{}}})", schema_of(values, place));
}

std::string value_schema_of(const Type& type, const Place& place) {
  if (type.is_text()) return json_string("string");
  if (type.is_binary()) return json_string("bytes");
  if (type.is_timestamp()) return timestamp_of(type, place);
  if (type.is_integer()) return json_string(type.is(TypeKind::bigint) ? "long" : "int");
  switch (type.kind()) {
    case TypeKind::boolean: return json_string("boolean");
    case TypeKind::float32: return json_string("float");
    case TypeKind::float64: return json_string("double");
    case TypeKind::date: return logical("int", "date");
    case TypeKind::time: return logical("int", "time-millis");
    case TypeKind::decimal:
      return fmt::format(R"({{"type":"bytes","logicalType":"decimal","precision":{},"scale":{}}})",
                         type.precision(), type.scale());
    case TypeKind::array:
      return fmt::format(R"({{"type":"array","items":{}}})", schema_of(type.element(), place));
    case TypeKind::map:
    case TypeKind::multiset: return map_of(type, place);
    case TypeKind::row:
      return fmt::format(R"({{"type":"record","name":{},"fields":[{}]}})", json_string(place.record),
                         fields_of(type.fields(), place));
    default: throw place.cannot_hold(type);
  }
}

std::string schema_of(const Type& type, const Place& place) {
  const std::string schema = value_schema_of(type, place);
  return type.nullable() ? fmt::format(R"(["null",{}])", schema) : schema;
}

}  // namespace

std::string derive_schema(const Schema& columns, Timestamps timestamps) {
  return fmt::format(
      R"({{"type":"record","name":"record","namespace":"org.apache.flink.avro.generated","fields":[{}]}})",
      fields_of(columns, {"record", "", timestamps}));
}

}  // namespace weir::avro
