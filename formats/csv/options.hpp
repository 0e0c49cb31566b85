#pragma once

#include <optional>
#include <string>

#include "formats/csv/tokenizer.hpp"
#include "formats/text/spelling.hpp"
#include "weir/options.hpp"

namespace weir {

struct CsvOptions {
  /// Unset, it is a comma unless a file plainly has another.
  std::optional<char> delimiter;
  std::optional<char> quote;
  bool unquoted = false;
  std::optional<char> escape;
  bool comments = false;
  bool ignore_parse_errors = false;
  std::string element_delimiter = ";";
  std::optional<std::string> null_literal;
  bool scientific_decimals = true;
  /// Unset, a first line that may be a header of other columns is refused.
  std::optional<bool> ignore_first_line;
  DateOrder date_order = DateOrder::year_first;
  /// Unset, each file shows it.
  std::optional<bool> decimal_comma;
  std::string charset = "UTF-8";

  void declare(OptionTable& table);
  CsvDialect dialect() const;
};

}  // namespace weir
