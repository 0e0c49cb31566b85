#pragma once

namespace weir {

struct SortColumn {
  int column;
  bool descending = false;
  bool nulls_first = true;

  friend bool operator==(const SortColumn&, const SortColumn&) = default;
};

}  // namespace weir
