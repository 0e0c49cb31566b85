#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "clients/iceberg/metadata.hpp"
#include "sinks/iceberg/key_numbers.hpp"
#include "sinks/iceberg/transforms.hpp"

namespace weir::iceberg {

struct Partition {
  /// What the paths of its files start with, below the table's data folder. No other's is the same.
  std::string prefix;
  /// One for each field of the spec, in their first rows.
  std::vector<Column> values;
};

using PartitionPtr = std::shared_ptr<const Partition>;

/// The struct in which manifests hold the partitions of a spec.
TableField partition_struct(const TableField& schema, const PartitionSpec& spec);

/// The column that `path_to` has found, in a batch of the schema's columns.
const Column& column_at(const Batch& batch, std::span<const size_t> path);

/// Sorts rows into the partitions of one spec.
class Partitioner {
public:
  struct Share {
    PartitionPtr partition;
    Selection rows;
  };

  /// `schema` is the table's, and `written` the part of it that batches hold.
  Partitioner(const TableField& schema, const TableField& written, const PartitionSpec& spec);

  int spec_id() const { return spec_id_; }
  const TableField& type() const { return type_; }

  std::vector<Share> split(const Batch& batch);

private:
  struct Source {
    std::string name;
    Transform transform;
    /// Empty if the column is not written, and so is NULL.
    std::vector<size_t> path;
  };

  PartitionPtr new_partition(const Batch& values, RowIndex row) const;

  int spec_id_;
  TableField type_;
  std::vector<Source> sources_;
  KeyNumbers numbers_;
  std::vector<PartitionPtr> partitions_;
  /// For each of them, its rows in the batch at hand.
  std::vector<std::vector<RowIndex>> rows_;
};

}  // namespace weir::iceberg
