#pragma once

#include <functional>
#include <string>

#include "tests/support/sql.hpp"

namespace weir::test {

/// How many of a file's rows to read before the job is stopped.
using Cut = std::function<RowIndex(RowIndex rows)>;

inline RowIndex halfway(RowIndex rows) { return (rows + 1) / 2; }

/// As `run_sql`, but files have a position for each row, and are known by their paths below `folder`. If
/// `cut` is set, the first job that reads files is stopped there, which takes a checkpoint.
SqlResult run_in_rows(std::string script, const SqlSettings& settings, const std::string& folder,
                      const Cut& cut = {});

}  // namespace weir::test
