#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace weir::test {

/// Types whose results do not depend on the order of rows, as sums of doubles would.
enum class Domain : uint8_t { integer, text, decimal, boolean, timestamp };

struct Term {
  std::string sql;
  Domain domain;
};
using Terms = std::vector<Term>;

/// Something to select from. Its column names are unique within the script, so none needs a qualifier.
struct Relation {
  std::string sql;
  Terms columns;
  /// Its time attribute, which is not among the columns. Empty if it has none, as when it updates.
  std::string time;
  /// Whether no two rows share a time, so that it puts them in one order.
  bool has_unique_times = false;
};

inline std::string type_of(Domain domain) {
  constexpr std::array names{"INT", "STRING", "DECIMAL(10, 2)", "BOOLEAN", "TIMESTAMP(3)"};
  return names[static_cast<size_t>(domain)];
}

}  // namespace weir::test
