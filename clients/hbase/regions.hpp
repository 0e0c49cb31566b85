#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/host_port.hpp"

namespace weir::hbase {

/// The row keys from `start` up to, but without, `stop`, in the order of their bytes.
struct KeyRange {
  std::string start;
  /// Empty: there is no end.
  std::string stop;

  bool ends_before(std::string_view key) const { return !stop.empty() && stop <= key; }
  bool empty() const { return ends_before(start); }

  /// These only ever narrow the range. `key` must not be empty.
  void start_at(std::string_view key);
  void start_after(std::string_view key);
  void stop_before(std::string_view key);
  void stop_after(std::string_view key);
};

/// A range of a table, and the server that has it.
struct Region {
  std::string name;
  KeyRange keys;
  /// Unset until it has been given to one.
  std::optional<HostPort> server;
};

}  // namespace weir::hbase
