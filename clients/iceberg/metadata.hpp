#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "clients/iceberg/schema.hpp"
#include "weir/values.hpp"

namespace weir::iceberg {

using Properties = std::map<std::string, std::string>;

inline constexpr const char* main_branch = "main";
inline constexpr int first_partition_field_id = 1000;

struct PartitionField {
  int id = 0;
  std::string name;
  int source_id = 0;
  /// `identity`, `bucket[16]`, `day`.
  std::string transform;
};

struct PartitionSpec {
  int id = 0;
  std::vector<PartitionField> fields;
  /// The fields as the catalog has them, which each manifest repeats.
  std::string json;
};

struct Snapshot {
  int64_t id = 0;
  std::optional<int64_t> parent_id;
  int64_t sequence_number = 0;
  Millis time = 0;
  std::string manifest_list;
  Properties summary;
};

/// What a writer needs to know of a table of format version 2.
struct TableMetadata {
  std::string uuid;
  std::string location;
  int64_t last_sequence_number = 0;
  Millis last_updated = 0;
  Properties properties;

  /// The current one.
  int schema_id = 0;
  TableField schema;
  std::string schema_json;

  std::vector<PartitionSpec> specs;
  int default_spec_id = 0;

  std::vector<Snapshot> snapshots;
  /// The latest snapshot of each branch.
  std::map<std::string, int64_t> heads;
  std::vector<std::string> tags;

  /// Throws if there is none.
  const PartitionSpec& spec(int id) const;
  /// These give null if there is none.
  const PartitionSpec* unpartitioned_spec() const;
  const Snapshot* snapshot(int64_t id) const;
  const Snapshot* head_of(const std::string& branch) const;

  /// Addresses, without a slash at their end.
  std::string data_folder() const { return folder("data"); }
  std::string metadata_folder() const { return folder("metadata"); }

private:
  std::string folder(std::string_view kind) const;
};

struct NewTable {
  TableField schema;
  std::vector<int> identifier_ids;
  std::vector<PartitionField> partitioning;
  Properties properties;
};

/// What one commit does.
struct TableChange {
  /// Becomes the head of `branch`.
  std::optional<Snapshot> snapshot;
  std::string branch;
  Properties properties;
  /// It does not become the default.
  bool adds_unpartitioned_spec = false;
};

}  // namespace weir::iceberg
