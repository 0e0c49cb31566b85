#pragma once

#include <memory>
#include <optional>
#include <string>

#include "clients/jdbc/table.hpp"

namespace weir::jdbc {

struct ScanOptions {
  std::optional<std::string> partition_column;
  std::optional<int> partitions;
  std::optional<int64_t> lower_bound;
  std::optional<int64_t> upper_bound;
  int fetch_size = 0;
  bool auto_commit = true;

  void declare(OptionTable& table);
  /// Throws unless the options of partitions agree with each other and with the table.
  void check(const Schema& columns) const;
};

/// Streams the table through one query, or one for each partition.
Source scan(std::shared_ptr<const Table> table, const ScanOptions& options, const ScanRequest& request);

}  // namespace weir::jdbc
