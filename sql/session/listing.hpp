#pragma once

#include <string>
#include <variant>
#include <vector>

#include "weir/session.hpp"

namespace weir::session {

/// A result that needs no job.
struct Listing {
  /// NULL, a STRING, a BOOLEAN or a timestamp.
  using Cell = std::variant<std::monostate, std::string, bool, Timestamp>;
  using Row = std::vector<Cell>;

  /// One column of text.
  static Listing of_names(std::string heading, const std::vector<std::string>& names);
  static Listing of_document(std::string text);

  Batch to_batch() const;

  ResultHeader header;
  std::vector<Row> rows;
};

}  // namespace weir::session
