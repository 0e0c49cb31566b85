#include "clients/iceberg/metadata_json.hpp"

#include <algorithm>
#include <set>

#include "core/errors.hpp"

namespace weir::iceberg {
namespace {

TableField read_type(const Json& type);

TableField read_field(const Json& type, int id, std::string name, bool is_required) {
  TableField field = read_type(type);
  field.id = id;
  field.name = std::move(name);
  field.type = field.type.with_nullable(!is_required);
  return field;
}

/// The `element` of a list, or the `key` or the `value` of a map.
TableField read_part(const Json& type, const std::string& name) {
  return read_field(member(type, name), int_at(type, name + "-id"), name,
                    name == "key" || flag_at(type, name + "-required"));
}

TableField read_type(const Json& type) {
  if (type.is_string()) return primitive_named(std::string{std::string_view{type.get_string()}});
  const std::string kind = text_at(type, "type");
  if (kind == "list") return TableField{.type = Type::array({})}.with_inner({read_part(type, "element")});
  if (kind == "map")
    return TableField{.type = Type::map({}, {})}.with_inner(
        {read_part(type, "key"), read_part(type, "value")});
  if (kind != "struct") throw input_error("the type {} is not supported", quoted_excerpt(kind));
  std::vector<TableField> fields;
  for (const Json& field : items_at(type, "fields")) {
    fields.push_back(read_field(member(field, "type"), int_at(field, "id"), text_at(field, "name"),
                                flag_at(field, "required")));
  }
  return struct_of(std::move(fields));
}

Json type_json(const TableField& field) {
  if (!field.type.is_nested()) return Json(type_name(field));
  JsonObject type;
  const auto add_part = [&type](const std::string& name, const TableField& part) {
    type[name + "-id"] = part.id;
    type[name] = type_json(part);
    if (name != "key") type[name + "-required"] = !part.type.nullable();
  };
  if (field.type.is(TypeKind::array)) {
    type["type"] = "list";
    add_part("element", field.inner[0]);
  } else if (field.type.is(TypeKind::map)) {
    type["type"] = "map";
    add_part("key", field.inner[0]);
    add_part("value", field.inner[1]);
  } else {
    type["type"] = "struct";
    JsonArray& fields = type["fields"].emplace_array();
    for (const TableField& part : field.inner) {
      fields.emplace_back(JsonObject{{"id", part.id},
                                     {"name", part.name},
                                     {"required", !part.type.nullable()},
                                     {"type", type_json(part)}});
    }
  }
  return type;
}

/// Readers find columns and partition values by their ids alone.
void take_id(std::set<int>& taken, int id) {
  if (!taken.insert(id).second) throw input_error("two fields have the id {}", id);
}

void take_ids_inside(std::set<int>& taken, const TableField& field) {
  for (const TableField& part : field.inner) {
    take_id(taken, part.id);
    take_ids_inside(taken, part);
  }
}

void read_schema(const Json& document, TableMetadata& table) {
  table.schema_id = int_at(document, "current-schema-id");
  const std::span<const Json> schemas = items_at(document, "schemas");
  const auto current = std::ranges::find(schemas, table.schema_id,
                                         [](const Json& schema) { return int_at(schema, "schema-id"); });
  if (current == schemas.end()) throw input_error("it lacks its current schema");
  table.schema = read_type(*current);
  if (!table.schema.type.is(TypeKind::row)) throw input_error("its schema is not a struct");
  std::set<int> ids;
  take_ids_inside(ids, table.schema);
  table.schema_json = serialize(*current);
}

PartitionSpec read_spec(const Json& spec) {
  PartitionSpec read{.id = int_at(spec, "spec-id"), .json = serialize(member(spec, "fields"))};
  // A new spec takes the next id.
  if (read.id == INT32_MAX) throw input_error("`spec-id` is out of range");
  std::set<int> ids;
  for (const Json& field : items_at(spec, "fields")) {
    read.fields.push_back({int_at(field, "field-id"), text_at(field, "name"), int_at(field, "source-id"),
                           text_at(field, "transform")});
    take_id(ids, read.fields.back().id);
  }
  return read;
}

// Snapshots from before an upgrade to version 2 have no sequence number.
Snapshot read_snapshot(const Json& snapshot) {
  return {
      .id = long_at(snapshot, "snapshot-id"),
      .sequence_number = find_member(snapshot, "sequence-number") ? long_at(snapshot, "sequence-number") : 0,
      .manifest_list = text_at(snapshot, "manifest-list"),
      .summary = texts_at(snapshot, "summary")};
}

void read_refs(const Json& document, TableMetadata& table) {
  constexpr int64_t no_snapshot = -1;
  if (find_member(document, "current-snapshot-id") && long_at(document, "current-snapshot-id") != no_snapshot)
    table.heads[main_branch] = long_at(document, "current-snapshot-id");
  const Json* refs = find_member(document, "refs");
  if (refs == nullptr || !refs->is_object()) return;
  for (const auto& ref : refs->get_object()) {
    if (text_at(ref.value(), "type") == "tag") {
      table.tags.emplace_back(ref.key());
    } else {
      table.heads[std::string{ref.key()}] = long_at(ref.value(), "snapshot-id");
    }
  }
}

/// Deletes reach only rows with lower numbers, so the next must be above all others.
void check_sequence_numbers(const TableMetadata& table) {
  const int64_t last = table.last_sequence_number;
  if (last < 0 || last == INT64_MAX) throw input_error("`last-sequence-number` is out of range");
  for (const Snapshot& snapshot : table.snapshots) {
    if (snapshot.sequence_number > last)
      throw input_error("`last-sequence-number` is below that of the snapshot {}", snapshot.id);
  }
}

}  // namespace

TableMetadata read_metadata(const Json& document) {
  if (const int version = int_at(document, "format-version"); version != 2) {
    throw input_error("it has format version {}, and weir writes only version 2", version)
        .hint(version == 1 ? "upgrade it in Flink or Spark, by setting its property 'format-version' to '2'"
                           : "");
  }
  TableMetadata table{.uuid = text_at(document, "table-uuid"),
                      .location = text_at(document, "location"),
                      .last_sequence_number = long_at(document, "last-sequence-number"),
                      .last_updated = long_at(document, "last-updated-ms"),
                      .properties = texts_at(document, "properties"),
                      .default_spec_id = int_at(document, "default-spec-id")};
  if (table.location.empty()) throw input_error("`location` is empty");
  if (table.properties.contains("encryption.key-id")) throw input_error("weir cannot write encrypted tables");
  read_schema(document, table);
  for (const Json& spec : items_at(document, "partition-specs")) table.specs.push_back(read_spec(spec));
  for (const Json& snapshot : items_at(document, "snapshots"))
    table.snapshots.push_back(read_snapshot(snapshot));
  check_sequence_numbers(table);
  read_refs(document, table);
  return table;
}

Json schema_json(const NewTable& table) {
  Json schema = type_json(table.schema);
  schema.as_object()["schema-id"] = 0;
  for (const int id : table.identifier_ids) array_in(schema, "identifier-field-ids").emplace_back(id);
  return schema;
}

Json spec_json(int id, std::span<const PartitionField> fields) {
  JsonArray listed;
  for (const PartitionField& field : fields) {
    listed.emplace_back(JsonObject{{"name", field.name},
                                   {"transform", field.transform},
                                   {"source-id", field.source_id},
                                   {"field-id", field.id}});
  }
  return JsonObject{{"spec-id", id}, {"fields", std::move(listed)}};
}

Json unpartitioned_spec_json(const TableMetadata& table) {
  return spec_json(std::ranges::max(table.specs, {}, &PartitionSpec::id).id + 1, {});
}

Json snapshot_json(const Snapshot& snapshot, int schema_id) {
  JsonObject json{{"snapshot-id", snapshot.id},
                  {"sequence-number", snapshot.sequence_number},
                  {"timestamp-ms", snapshot.time},
                  {"summary", json_of(snapshot.summary)},
                  {"manifest-list", snapshot.manifest_list},
                  {"schema-id", schema_id}};
  if (snapshot.parent_id) json["parent-snapshot-id"] = *snapshot.parent_id;
  return json;
}

JsonObject moved_branch(const Json& document, const std::string& branch, int64_t snapshot_id) {
  const Json* refs = find_member(document, "refs");
  const Json* old = refs != nullptr ? find_member(*refs, branch) : nullptr;
  JsonObject moved = old != nullptr ? old->as_object() : JsonObject();
  moved["type"] = "branch";
  moved["snapshot-id"] = snapshot_id;
  return moved;
}

}  // namespace weir::iceberg
