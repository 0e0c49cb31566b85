#pragma once

#include <memory>
#include <vector>

#include "sinks/iceberg/content_files.hpp"
#include "sinks/iceberg/prepared.hpp"

namespace weir::iceberg {

/// How a job's rows are laid out in a table's files.
struct TableLayout {
  /// The table's.
  TableField schema;
  /// The part of it that batches hold.
  TableField written;
  PartitionSpec spec;

  /// The columns by which a change replaces a row. Empty: rows are only added.
  std::vector<int> key;
  /// That of equality deletes.
  PartitionSpec delete_spec;
};

/// Turns the changes between two commits into files. One that is destroyed before `finish` removes them.
class ChangeFiles {
public:
  virtual ~ChangeFiles() = default;

  virtual void write(const Batch& changes) = 0;
  /// The last call. Adds the drafts and their entries.
  virtual void finish(Prepared& prepared) = 0;
};

/// The arguments must outlive the result.
std::unique_ptr<ChangeFiles> start_files(const TableLayout& layout, const Destination& destination);

}  // namespace weir::iceberg
