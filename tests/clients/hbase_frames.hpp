#pragma once

#include <string>

#include "clients/hbase/cells.hpp"

/// Replies as HBase sends them.
namespace weir::test {

/// Of less than 128 bytes.
inline std::string delimited(const std::string& bytes) { return static_cast<char>(bytes.size()) + bytes; }
inline std::string field(int number, const std::string& bytes) {
  return static_cast<char>((number * 8) + 2) + delimited(bytes);
}

inline std::string exception(const std::string& name) {
  return field(1, "hbase." + name) + field(2, "hbase." + name + ": why\n\tat somewhere");
}

inline std::string region_cells() {
  std::string cells;
  hbase::append_cell(cells, {"t,m,1", "info", "regioninfo", "PBUF" + field(3, "m")});
  hbase::append_cell(cells, {"t,m,1", "info", "server", "host:16020"});
  return cells;
}

/// Action 5 has found two cells, and a second region has failed.
inline std::string multi_frame(const std::string& exception_name) {
  return delimited("\x08\x01") +
         delimited(field(1, field(1, "\x08\x05" + field(2, "\x10\x02"))) +
                   field(1, field(2, exception(exception_name)))) +
         region_cells();
}

}  // namespace weir::test
