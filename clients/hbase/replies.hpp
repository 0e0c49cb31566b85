#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clients/hbase/cells.hpp"
#include "clients/hbase/regions.hpp"

/// The bytes that come from HBase. These functions do no I/O and are safe on any bytes: they return views of
/// them, or throw an `Error`. It is one of the environment if trying again may help.
namespace weir::hbase {

/// A frame is a reply without its length. Nothing if it is about the connection, and no one call.
std::optional<uint32_t> call_of(std::string_view frame);

struct Reply {
  std::string_view message;
  std::string_view cells;
};

/// Throws the server's exception, if it is one.
Reply decode_reply(std::string_view frame);

struct ScanPage {
  uint64_t scanner = 0;
  /// The next page starts with more cells of the last row.
  bool ends_within_row = false;
  /// The server has closed the scanner.
  bool is_last = false;
};

ScanPage decode_scan(const Reply& reply);

struct Outcomes {
  struct Done {
    uint32_t number = 0;
    /// What a get has found.
    std::string_view cells;
  };

  std::vector<Done> done;
  /// Why other actions are to be tried again.
  std::optional<Error> setback;
};

Outcomes decode_multi(const Reply& reply);

/// Of ZooKeeper's node `meta-region-server`.
HostPort decode_meta_server(std::string_view node);

/// Of the rows of `hbase:meta` that are about one table. Leaves out regions that have been split.
std::vector<Region> decode_regions(std::string_view cells);

}  // namespace weir::hbase
