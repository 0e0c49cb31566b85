#pragma once

#include <span>
#include <string>
#include <vector>

#include "clients/hbase/cells.hpp"
#include "clients/hbase/regions.hpp"

/// The bytes that go to a region server.
namespace weir::hbase {

struct Family {
  std::string name;
  std::vector<std::string> qualifiers;
};

/// What to read of each row. Without families it is the first cell, which only tells that the row is there.
using Families = std::span<const Family>;

struct Request {
  std::string_view method;
  std::string message;
  std::string cells;
};

/// What a connection starts with.
std::string greeting(const std::string& user);
/// The server drops a call that it has not begun within `timeout`.
std::string framed(const Request& request, uint32_t call, Millis timeout);

/// The reply to either of the first two has up to `max_rows` rows.
Request open_scanner(const std::string& region, const KeyRange& keys, Families families, RowIndex max_rows);
Request advance_scanner(uint64_t scanner, RowIndex max_rows);
Request close_scanner(uint64_t scanner);

/// The actions of a request that go to one region, by their positions in a list.
struct RegionActions {
  std::string_view region;
  std::span<const uint32_t> numbers;
};

Request get_rows(std::span<const RegionActions> parts, std::span<const std::string_view> keys,
                 Families families);
Request mutate_rows(std::span<const RegionActions> parts, std::span<const Mutation> mutations);

}  // namespace weir::hbase
