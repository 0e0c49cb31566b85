#pragma once

#include <functional>
#include <memory>

#include "sinks/iceberg/options.hpp"

namespace weir::iceberg {

/// A table in its catalog, with the means to reach its files.
class Table {
public:
  /// Makes the table if it is missing.
  explicit Table(const Declaration& declared);

  /// As last loaded.
  const TableMetadata& metadata() const { return metadata_; }
  TableFiles& files() { return files_; }

  /// Throws if the table has been dropped or replaced.
  void reload();
  /// See `CatalogEntry::commit`.
  bool commit(const TableChange& change) { return entry_->commit(metadata_, change); }
  /// Calls `attempt` on freshly loaded metadata until it gives true. False means that another writer was
  /// quicker, and brings a pause. Throws if that goes on for a minute or so.
  void contend(const std::function<bool()>& attempt);

  /// The id of a partition spec without fields, which it adds if there is none.
  int unpartitioned_spec_id();

private:
  TableFiles files_;
  std::unique_ptr<CatalogEntry> entry_;
  TableMetadata metadata_;
};

}  // namespace weir::iceberg
