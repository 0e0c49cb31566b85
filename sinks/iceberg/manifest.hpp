#pragma once

#include <array>
#include <deque>
#include <string>
#include <vector>

#include "sinks/iceberg/content_files.hpp"
#include "sinks/iceberg/manifest_list.hpp"

namespace weir::iceberg {

struct FileTotals {
  int64_t files = 0;
  int64_t rows = 0;
  int64_t bytes = 0;
};

/// For each `Content`.
using ContentTotals = std::array<FileTotals, 3>;

/// The entries of one manifest, which are of one partition spec.
class Manifest {
public:
  /// `partition` is the spec's `partition_struct`.
  Manifest(ManifestKind kind, int spec_id, const TableField& partition);

  ManifestKind kind() const { return kind_; }
  int spec_id() const { return spec_id_; }

  /// As entries that the next snapshot adds. `equality_ids` are those of equality deletes.
  void add_files(Content content, const std::deque<ContentFile>& files, const Destination& destination,
                 const std::vector<int>& equality_ids = {});
  /// The entries of an `encode`, as they are.
  void add_encoded(std::string_view file);
  /// The entries of a manifest that weir wrote for an earlier snapshot, as existing ones.
  void carry_over(const ManifestFile& earlier, std::string_view file);

  /// For `add_encoded` alone.
  std::string encode() const;
  /// The bytes of the manifest, for a snapshot of `table`.
  std::string write(const TableMetadata& table, int64_t snapshot_id) const;
  /// All but the address, the size and the snapshot. Without existing entries, the least sequence number is
  /// the greatest possible.
  ManifestFile describe() const;
  void count_into(ContentTotals& totals) const;

private:
  ManifestKind kind_;
  int spec_id_;
  TableField record_;
  std::vector<Batch> entries_;
};

}  // namespace weir::iceberg
