#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "weir/session.hpp"

namespace weir::test {

using Lines = std::vector<std::string>;
using SqlSettings = std::map<std::string, std::string>;

/// A cell as `weir run --output csv` writes it: NULL is nothing, and the empty string is `""`.
std::string csv_cell(const std::optional<std::string>& value);
/// `+I,oslo,3`.
std::string change_line(const Batch& batch, RowIndex row, const TimeZone& zone);

/// The last result of a script, in the lines of `weir run --output csv`.
struct SqlResult {
  /// `op,city,n`.
  std::string header;
  /// `+I,oslo,3`.
  Lines changes;
  Lines notices;
  /// How many results the script gave.
  int count = 0;

  /// The rows that the changes leave, sorted: `oslo,3`. Throws if one retracts a row that is not there.
  Lines table() const;
  bool was_told(std::string_view part_of_notice) const;
};

/// Runs a script in a session of its own, in UTC. `on_change` is called after each batch of a result and each
/// notice, on the job's thread; once it returns true, the job is stopped.
SqlResult run_sql(std::string script, const SqlSettings& settings = {},
                  const std::function<bool(const SqlResult&)>& on_change = {},
                  const std::function<void(Session&)>& set_up = {});

/// The message and the hint of the error that a script fails with. Empty if it runs.
std::string sql_error(std::string script, const SqlSettings& settings = {});

}  // namespace weir::test
