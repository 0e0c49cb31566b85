#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "sinks/iceberg/table.hpp"

namespace weir::iceberg {

struct CommitRules {
  std::string branch;
  WriteProperties properties;
  /// The table property that names this sink's latest snapshot, and so shows that it was committed even when
  /// it has expired. Unset if no commit is repeated that late.
  std::optional<std::string> receipt_key;
  /// See `SinkWriter::use_lease`.
  std::function<void()> await_lease = [] {};
  std::function<void(std::string)> notify;
};

/// Makes one snapshot of what the writers have `prepared`, unless the table has got it already. Outlasts
/// other writers' commits, and servers that fail for up to a minute.
void commit_snapshot(Table& table, std::span<const std::string> prepared, const CommitRules& rules);

}  // namespace weir::iceberg
