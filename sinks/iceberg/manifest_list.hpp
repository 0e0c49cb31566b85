#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clients/iceberg/metadata.hpp"

namespace weir::iceberg {

/// What a manifest lists, by the numbers that its list uses.
enum class ManifestKind : uint8_t { data, deletes };

/// The range of one partition field in a manifest.
struct FieldSummary {
  bool has_null = false;
  std::optional<bool> has_nan;
  std::optional<std::string> lower_bound;
  std::optional<std::string> upper_bound;
};

/// A manifest, as its list describes it.
struct ManifestFile {
  struct Counts {
    int64_t added = 0;
    int64_t existing = 0;
    int64_t deleted = 0;
  };

  std::string address;
  int64_t bytes = 0;
  int spec_id = 0;
  ManifestKind kind = ManifestKind::data;
  /// Of the snapshot that added it, which its entries inherit.
  int64_t sequence_number = 0;
  int64_t least_sequence_number = 0;
  int64_t snapshot_id = 0;
  Counts files;
  Counts rows;
  std::optional<std::vector<FieldSummary>> partitions;
  std::optional<std::string> key_metadata;
};

/// Also takes a list of format version 1, which a table keeps when it is upgraded.
std::vector<ManifestFile> read_manifest_list(std::string_view file);
std::string write_manifest_list(const Snapshot& snapshot, std::span<const ManifestFile> manifests);

}  // namespace weir::iceberg
