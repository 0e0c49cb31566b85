#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sinks/filesystem/commit.hpp"
#include "sinks/iceberg/manifest_list.hpp"

namespace weir::iceberg {

/// One writer's part of a snapshot. It is stored in checkpoints.
struct Prepared {
  struct Entries {
    ManifestKind kind;
    int spec_id;
    /// See `Manifest::encode`.
    std::string encoded;
  };

  std::string table_uuid;
  int writer = 0;
  /// The address of the folder that the drafts are in.
  std::string folder;
  FileCommit drafts;
  std::vector<Entries> entries;

  std::string serialize() const;
  static Prepared parse(std::string_view text);
};

}  // namespace weir::iceberg
