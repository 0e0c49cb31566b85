#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "clients/iceberg/metadata.hpp"
#include "clients/iceberg/rest_session.hpp"
#include "clients/iceberg/table_files.hpp"

namespace weir::iceberg {

struct TableName {
  /// The levels of its namespace, outermost first.
  std::vector<std::string> space;
  std::string name;
};

/// One table's entry in a catalog.
class CatalogEntry {
public:
  virtual ~CatalogEntry() = default;

  /// Nothing if there is no such table.
  virtual std::optional<TableMetadata> load() = 0;
  /// Makes the namespace too. Does nothing if another writer has made the table meanwhile.
  virtual void create(const NewTable& table) = 0;
  /// `base` is what `load` gave last. False if another writer's commit came in between: only the next `load`
  /// tells whether the change was made. After an error of the environment it may even be made later.
  virtual bool commit(const TableMetadata& base, const TableChange& change) = 0;
};

/// A table that is a folder under `warehouse`, a full address. `files` must outlive the result.
std::unique_ptr<CatalogEntry> hadoop_entry(TableFiles& files, const std::string& warehouse,
                                           const TableName& table);

std::unique_ptr<CatalogEntry> rest_entry(const RestAccess& access,
                                         const std::optional<std::string>& warehouse, const TableName& table);

}  // namespace weir::iceberg
