#include "clients/http/url.hpp"
#include "clients/iceberg/catalog.hpp"
#include "clients/iceberg/metadata_json.hpp"
#include "core/errors.hpp"
#include "core/located.hpp"
#include "core/wording.hpp"

namespace weir::iceberg {
namespace {

constexpr int bad_request = 400;
constexpr int not_found = 404;
constexpr int conflict = 409;

/// The settings that the server gives its clients.
Properties fetch_configuration(RestSession& session, const std::optional<std::string>& warehouse) {
  const HttpAnswer answer =
      session.ask("config" + (warehouse ? query_text({{"warehouse", *warehouse}}) : ""));
  if (!answer.is_success()) throw session.refusal("give its configuration", answer);
  return located("the configuration of the REST catalog", [&] {
    const Json json = parse_json(answer.body);
    Properties configuration = texts_at(json, "overrides");
    configuration.merge(texts_at(json, "defaults"));
    return configuration;
  });
}

class RestEntry final : public CatalogEntry {
public:
  RestEntry(const RestAccess& access, const std::optional<std::string>& warehouse, TableName table)
      : session_{access}, name_{std::move(table)} {
    Properties configuration = fetch_configuration(session_, warehouse);
    const std::string& prefix = configuration["prefix"];
    const std::string& separator = configuration.try_emplace("namespace-separator", "%1F").first->second;
    spaces_path_ = prefix.empty() ? "namespaces" : prefix + "/namespaces";
    tables_path_ = fmt::format("{}/{}/tables", spaces_path_, joined(name_.space, separator, url_escaped));
    table_path_ = tables_path_ + '/' + url_escaped(name_.name);
  }

  std::optional<TableMetadata> load() override {
    const HttpAnswer answer = session_.ask(table_path_);
    if (answer.status == not_found) return std::nullopt;
    if (!answer.is_success()) throw session_.refusal("give the table", answer);
    return located("the answer of the REST catalog", [&] {
      document_ = member(parse_json(answer.body), "metadata");
      return read_metadata(document_);
    });
  }

  // The namespace is asked for first, since a user may have the right to make tables but not namespaces.
  void create(const NewTable& table) override {
    if (session_.ask(tables_path_.substr(0, tables_path_.rfind('/'))).status == not_found) {
      const JsonArray levels(name_.space.begin(), name_.space.end());
      make("namespace", spaces_path_, {{"namespace", levels}, {"properties", JsonObject()}});
    }
    JsonObject properties = json_of(table.properties);
    properties["format-version"] = "2";
    make("table", tables_path_,
         {{"name", name_.name},
          {"schema", schema_json(table)},
          {"partition-spec", spec_json(0, table.partitioning)},
          {"stage-create", false},
          {"properties", std::move(properties)}});
  }

  bool commit(const TableMetadata& base, const TableChange& change) override {
    Json request = JsonObject();
    const auto require = [&](JsonObject fact) {
      array_in(request, "requirements").emplace_back(std::move(fact));
    };
    const auto update = [&](JsonObject step) { array_in(request, "updates").emplace_back(std::move(step)); };
    require({{"type", "assert-table-uuid"}, {"uuid", base.uuid}});
    if (change.snapshot) {
      const Snapshot* head = base.head_of(change.branch);
      require({{"type", "assert-ref-snapshot-id"},
               {"ref", change.branch},
               {"snapshot-id", head != nullptr ? Json(head->id) : Json()}});
      update({{"action", "add-snapshot"}, {"snapshot", snapshot_json(*change.snapshot, base.schema_id)}});
      JsonObject ref = moved_branch(document_, change.branch, change.snapshot->id);
      ref["action"] = "set-snapshot-ref";
      ref["ref-name"] = change.branch;
      update(std::move(ref));
    }
    if (change.adds_unpartitioned_spec)
      update({{"action", "add-spec"}, {"spec", unpartitioned_spec_json(base)}});
    if (!change.properties.empty())
      update({{"action", "set-properties"}, {"updates", json_of(change.properties)}});

    const HttpAnswer answer = session_.ask_once(table_path_, serialize(request));
    if (answer.is_success()) return true;
    if (answer.status == conflict || (answer.status == bad_request && has_snapshot_after(base))) return false;
    throw session_.refusal("take the commit", answer);
  }

private:
  /// A commit to another branch breaks no requirement, but takes the sequence number. Iceberg's own server
  /// then calls the request bad.
  bool has_snapshot_after(const TableMetadata& base) {
    const std::optional<TableMetadata> now = load();
    return now && now->last_sequence_number > base.last_sequence_number;
  }

  void make(std::string_view noun, const std::string& path, const JsonObject& request) {
    const HttpAnswer answer = session_.ask(path, serialize(request));
    if (!answer.is_success() && answer.status != conflict)
      throw session_.refusal(fmt::format("make the {}", noun), answer);
  }

  RestSession session_;
  TableName name_;
  std::string spaces_path_;
  std::string tables_path_;
  std::string table_path_;
  /// As last loaded.
  Json document_;
};

}  // namespace

std::unique_ptr<CatalogEntry> rest_entry(const RestAccess& access,
                                         const std::optional<std::string>& warehouse,
                                         const TableName& table) {
  return std::make_unique<RestEntry>(access, warehouse, table);
}

}  // namespace weir::iceberg
