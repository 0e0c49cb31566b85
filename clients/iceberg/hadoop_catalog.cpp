#include <algorithm>

#include "clients/iceberg/catalog.hpp"
#include "clients/iceberg/metadata_json.hpp"
#include "core/ascii.hpp"
#include "core/errors.hpp"
#include "core/located.hpp"
#include "core/number_text.hpp"
#include "core/random_tag.hpp"
#include "core/take.hpp"
#include "core/wording.hpp"
#include "weir/clock.hpp"

namespace weir::iceberg {
namespace {

constexpr std::string_view plain_suffix = ".metadata.json";
constexpr std::string_view gzip_suffix = ".gz.metadata.json";
constexpr std::string_view hint_name = "version-hint.text";

/// Of version 4.
std::string random_uuid() {
  const std::string digits = random_tag() + random_tag();
  return fmt::format("{}-{}-4{}-8{}-{}", digits.substr(0, 8), digits.substr(8, 4), digits.substr(13, 3),
                     digits.substr(17, 3), digits.substr(20));
}

// A writer that compresses gives a version another name, so that neither would notice the other's commit.
Error compressed_metadata() {
  return input_error("in a Hadoop catalog, weir cannot write a table whose metadata is compressed")
      .hint("set its property 'write.metadata.compression-codec' to 'none'");
}

std::string property(const Properties& properties, const std::string& key) {
  const auto found = properties.find(key);
  return found == properties.end() ? "" : ascii::lower(found->second);
}

void add_snapshot(Json& document, const Snapshot& snapshot, int schema_id, const std::string& branch) {
  array_in(document, "snapshots").push_back(snapshot_json(snapshot, schema_id));
  JsonObject ref = moved_branch(document, branch, snapshot.id);
  object_in(document, "refs")[branch] = std::move(ref);
  document.as_object()["last-sequence-number"] = snapshot.sequence_number;
  if (branch != main_branch) return;
  document.as_object()["current-snapshot-id"] = snapshot.id;
  array_in(document, "snapshot-log")
      .emplace_back(JsonObject{{"timestamp-ms", snapshot.time}, {"snapshot-id", snapshot.id}});
}

/// Version N of a table is the file `metadata/vN.metadata.json`, and to commit is to be the first to make
/// the next. A hint names a recent version, so that the folder need not be listed.
class HadoopEntry final : public CatalogEntry {
public:
  HadoopEntry(TableFiles& files, std::string location)
      : files_{&files}, location_{std::move(location)}, folder_{files.locate(location_ + "/metadata")} {}

  std::optional<TableMetadata> load() override {
    const int64_t hinted = read_hint();
    version_ = hinted > 0 && has_version(hinted) ? hinted : highest_listed();
    if (version_ == 0) return std::nullopt;
    while (has_version(version_ + 1)) ++version_;
    if (exists(name_of(version_ + 1, gzip_suffix)) || !has_version(version_)) throw compressed_metadata();
    TableMetadata table = read_version();
    if (property(table.properties, "write.metadata.compression-codec") == "gzip") throw compressed_metadata();
    // A writer may have died between its commit and its hint, and some readers go by the hint alone.
    if (hinted != version_) write_hint(version_);
    return table;
  }

  void create(const NewTable& table) override {
    if (property(table.properties, "write.metadata.compression-codec") == "gzip") throw compressed_metadata();
    const JsonObject unsorted{{"order-id", 0}, {"fields", JsonArray()}};
    Json document =
        JsonObject{{"format-version", 2},
                   {"table-uuid", random_uuid()},
                   {"location", location_},
                   {"last-sequence-number", 0},
                   {"last-updated-ms", system_clock()->now()},
                   {"last-column-id", highest_id(table.schema)},
                   {"current-schema-id", 0},
                   {"default-spec-id", 0},
                   {"last-partition-id", first_partition_field_id - 1 + std::ssize(table.partitioning)},
                   {"default-sort-order-id", 0},
                   {"properties", json_of(table.properties)},
                   {"current-snapshot-id", -1},
                   {"refs", JsonObject()},
                   {"snapshots", JsonArray()}};
    array_in(document, "schemas").push_back(schema_json(table));
    array_in(document, "partition-specs").push_back(spec_json(0, table.partitioning));
    array_in(document, "sort-orders").emplace_back(unsorted);
    folder_.files->make_folder(folder_.path);
    // The hint is left to `load`, for others may have made the table and be far past this version.
    write_version(1, document);
  }

  bool commit(const TableMetadata& base, const TableChange& change) override {
    Json next = document_;
    if (change.snapshot) add_snapshot(next, *change.snapshot, base.schema_id, change.branch);
    if (change.adds_unpartitioned_spec)
      array_in(next, "partition-specs").push_back(unpartitioned_spec_json(base));
    for (const auto& [key, value] : change.properties) object_in(next, "properties")[key] = value;
    next.as_object()["last-updated-ms"] =
        change.snapshot ? change.snapshot->time : std::max(system_clock()->now(), base.last_updated);
    const std::vector<std::string> forgotten = log_version(next, base);
    if (!write_version(version_ + 1, next)) return false;
    if (is_left_behind()) {
      folder_.files->remove(path_of(name_of(version_ + 1)));
      return false;
    }
    write_hint(version_ + 1);
    if (property(base.properties, "write.metadata.delete-after-commit.enabled") == "true") {
      for (const std::string& address : forgotten) files_->remove(address);
    }
    return true;
  }

private:
  static std::string name_of(int64_t version, std::string_view suffix = plain_suffix) {
    return fmt::format("v{}{}", version, suffix);
  }
  std::string path_of(std::string_view name) const { return fmt::format("{}/{}", folder_.path, name); }
  std::string address_of(int64_t version) const { return location_ + "/metadata/" + name_of(version); }
  bool exists(std::string_view name) const { return folder_.files->status(path_of(name)).has_value(); }
  bool has_version(int64_t version) const { return exists(name_of(version)); }

  /// 0 if it is missing, or is being replaced.
  int64_t read_hint() const {
    try {
      return parse_integer(ascii::trim(read_whole(*folder_.files->open(path_of(hint_name))))).value_or(0);
    } catch (const Error&) {
      return 0;
    }
  }

  /// False if it could not be done, which only makes the next search longer.
  bool write_hint(int64_t version) const {
    try {
      // Hadoop checks a local file against the checksum that it left beside it.
      if (!folder_.files->is_remote()) folder_.files->remove(path_of(fmt::format(".{}.crc", hint_name)));
      folder_.files->write(path_of(hint_name), std::to_string(version));
      return true;
    } catch (const Error&) {
      return false;
    }
  }

  int64_t highest_listed() const {
    if (!folder_.files->status(folder_.path)) return 0;
    int64_t highest = 0;
    bool has_foreign_versions = false;
    for (const FileStatus& file : folder_.files->list(folder_.path)) {
      std::string_view name = file.name();
      if (is_hidden_name(name) || !name.ends_with(plain_suffix)) continue;
      const std::optional<int64_t> version =
          take_prefix(name, "v") ? parse_integer(take_digits(name)) : std::nullopt;
      highest = std::max(highest, version.value_or(0));
      has_foreign_versions = has_foreign_versions || !version;
    }
    if (highest == 0 && has_foreign_versions)
      throw input_error("`{}` holds a table of another kind of catalog", location_)
          .hint("write through that catalog");
    return highest;
  }

  TableMetadata read_version() {
    const std::string text = files_->read(address_of(version_));
    return located(fmt::format("`{}`", address_of(version_)), [&] {
      document_ = parse_json(text);
      return read_metadata(document_);
    });
  }

  bool write_version(int64_t version, const Json& document) const {
    if (!folder_.files->write_new(path_of(name_of(version)), serialize(document))) return false;
    folder_.files->sync_folder(folder_.path);
    return true;
  }

  /// Whether others are so far ahead that they have removed the loaded version. They may then have made and
  /// removed the next one too, so to have got its name proves nothing.
  bool is_left_behind() const { return !has_version(version_) && highest_listed() > version_ + 1; }

  /// Adds the loaded version to the log of `next`, and gives the files that drop out of it.
  std::vector<std::string> log_version(Json& next, const TableMetadata& base) const {
    const int64_t most =
        parse_integer(property(base.properties, "write.metadata.previous-versions-max")).value_or(100);
    JsonArray& log = array_in(next, "metadata-log");
    log.emplace_back(
        JsonObject{{"timestamp-ms", base.last_updated}, {"metadata-file", address_of(version_)}});
    std::vector<std::string> forgotten;
    for (; std::ssize(log) > std::max<int64_t>(most, 1); log.erase(log.begin()))
      forgotten.push_back(text_at(log.front(), "metadata-file"));
    return forgotten;
  }

  TableFiles* files_;
  std::string location_;
  Location folder_;
  /// As last loaded.
  int64_t version_ = 0;
  Json document_;
};

}  // namespace

std::unique_ptr<CatalogEntry> hadoop_entry(TableFiles& files, const std::string& warehouse,
                                           const TableName& table) {
  return std::make_unique<HadoopEntry>(
      files, fmt::format("{}/{}/{}", warehouse, joined(table.space, "/"), table.name));
}

}  // namespace weir::iceberg
