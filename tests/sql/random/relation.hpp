#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tests/sql/random/domains.hpp"

namespace weir::test {

struct Term {
  std::string sql;
  Domain domain;
};
using Terms = std::vector<Term>;

inline Terms operator+(Terms first, const Terms& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// A time attribute.
struct Time {
  enum class Kind : uint8_t {
    none,
    /// Rows are only inserted, and none is behind the watermark.
    punctual,
    /// Some rows are behind it. Which are is fixed only as long as they come from one file, unshuffled.
    late,
    /// Rows are updated by a primary key, which is the first column. None is behind the watermark.
    versioned,
  };

  std::string sql;
  Kind kind = Kind::none;
  /// Whether no two rows share a time, so that it puts them in one order.
  bool is_unique = false;
};

/// Something to select from. Its column names are unique within the script, so none needs a qualifier.
struct Relation {
  std::string sql;
  Terms columns;
  /// It is not among the columns.
  Time time;
};

}  // namespace weir::test
