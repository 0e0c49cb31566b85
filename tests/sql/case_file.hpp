#pragma once

#include <map>
#include <string>
#include <string_view>

#include "tests/support/files.hpp"
#include "tests/support/sql.hpp"

namespace weir::test {

/// A script with its input files and Flink's answer. docs/testing.md has the format.
class CaseFile {
public:
  explicit CaseFile(std::string_view text);

  /// What follows `-- name: ` in the head. Empty if there is no such line.
  std::string field(const std::string& name) const;
  /// Writes the input files to `folder`, and gives the script that reads them.
  std::string set_up(const TemporaryFolder& folder) const;
  SqlResult expected() const;

private:
  std::map<std::string, std::string> fields_;
  std::map<std::string, std::string> sections_;
};

/// Splits CSV at each `separator` that is outside quotes.
Lines split_unquoted(std::string_view text, char separator);

/// `result` with its fractions rounded to nine digits.
SqlResult approximated(SqlResult result);

}  // namespace weir::test
