#include "sinks/iceberg/prepared.hpp"

#include "clients/iceberg/json.hpp"
#include "core/base64.hpp"
#include "core/errors.hpp"

namespace weir::iceberg {

std::string Prepared::serialize() const {
  JsonArray listed;
  for (const auto& [kind, spec_id, encoded] : entries) {
    std::string text;
    append_base64(text, encoded);
    listed.emplace_back(
        JsonObject{{"deletes", kind == ManifestKind::deletes}, {"spec", spec_id}, {"avro", text}});
  }
  return boost::json::serialize(JsonObject{{"table", table_uuid},
                                           {"writer", writer},
                                           {"folder", folder},
                                           {"drafts", drafts.serialize()},
                                           {"entries", std::move(listed)}});
}

Prepared Prepared::parse(std::string_view text) {
  const Json json = parse_json(text);
  Prepared prepared{text_at(json, "table"), int_at(json, "writer"), text_at(json, "folder"),
                    FileCommit::parse(text_at(json, "drafts"))};
  for (const Json& listed : items_at(json, "entries")) {
    Entries read{flag_at(listed, "deletes") ? ManifestKind::deletes : ManifestKind::data,
                 int_at(listed, "spec")};
    if (!append_decoded_base64(read.encoded, text_at(listed, "avro")))
      throw input_error("a prepared commit is damaged");
    prepared.entries.push_back(std::move(read));
  }
  return prepared;
}

}  // namespace weir::iceberg
