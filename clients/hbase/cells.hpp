#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "weir/error.hpp"
#include "weir/values.hpp"

/// Cells travel beside a message, one after another, in the layout of HBase's `KeyValueCodec`. The functions
/// that take from the front of some bytes are safe on any, and throw `garbled()` if they make no sense.
namespace weir::hbase {

inline constexpr size_t max_key_size = INT16_MAX;
inline constexpr size_t max_family_size = INT8_MAX;

/// As a cell's timestamp: whenever the server stores it.
inline constexpr Millis server_time = end_of_time;

struct Cell {
  /// A delete hides every version up to its timestamp.
  enum class Kind : uint8_t { put = 4, delete_versions = 12 };

  std::string_view key;
  std::string_view family;
  std::string_view qualifier;
  std::string_view value;
  Millis timestamp = server_time;
  Kind kind = Kind::put;
};

Error garbled();

void append_cell(std::string& cells, const Cell& cell);

std::string_view take_bytes(std::string_view& bytes, size_t size);
/// Takes a length of `width` bytes, and then so many bytes.
std::string_view take_sized(std::string_view& bytes, size_t width);
Cell take_cell(std::string_view& cells);
std::string_view take_cells(std::string_view& cells, size_t count);

/// Each run of cells that have one key.
std::vector<std::string_view> rows_of(std::string_view cells);
inline std::string_view key_of(std::string_view row) { return take_cell(row).key; }

/// Cells of one row and one kind, which a server applies together.
struct Mutation {
  std::string_view cells;
  std::optional<Millis> time_to_live;
};

/// Adds to a list, which is fit to be stored. A mutation without cells is left out.
void append_mutation(std::string& list, const Mutation& mutation);
std::vector<Mutation> mutations_of(std::string_view list);

}  // namespace weir::hbase
