#pragma once

#include <optional>
#include <string>

#include "clients/hbase/connection.hpp"

namespace weir::hbase {

/// Reads a range of one region, on a connection of its own. After an error it is of no more use.
class RegionScanner {
public:
  RegionScanner(const Region& region, const KeyRange& keys, Families families, RowIndex max_rows,
                Millis timeout);
  RegionScanner(const RegionScanner&) = delete;
  RegionScanner& operator=(const RegionScanner&) = delete;
  RegionScanner(RegionScanner&&) = delete;
  RegionScanner& operator=(RegionScanner&&) = delete;
  ~RegionScanner();

  /// The cells of the next rows, which are whole. There may be none, even before the end.
  std::string next();
  bool at_end() const { return at_end_; }

private:
  Connection connection_;
  Request opening_;
  RowIndex max_rows_;
  /// Set while the server keeps it open.
  std::optional<uint64_t> scanner_;
  std::string partial_row_;
  bool at_end_ = false;
};

}  // namespace weir::hbase
