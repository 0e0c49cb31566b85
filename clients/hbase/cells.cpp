#include "clients/hbase/cells.hpp"

#include <algorithm>

#include "core/big_endian.hpp"
#include "core/errors.hpp"

namespace weir::hbase {
namespace {

constexpr size_t length_size = sizeof(int32_t);
/// What follows the qualifier in a cell's coordinates.
constexpr size_t timestamp_and_kind_size = sizeof(Millis) + sizeof(Cell::Kind);

/// A negative length comes out too large to be taken.
size_t take_length(std::string_view& bytes, size_t width) {
  return static_cast<size_t>(big_endian::read(take_bytes(bytes, width)));
}

char* write_sized(char* out, std::string_view bytes, size_t width) {
  return std::ranges::copy(bytes, big_endian::write(out, bytes.size(), width)).out;
}

}  // namespace

Error garbled() { return environment_error("its answer makes no sense"); }

void append_cell(std::string& cells, const Cell& cell) {
  const size_t coordinates_size = sizeof(int16_t) + cell.key.size() + sizeof(int8_t) + cell.family.size() +
                                  cell.qualifier.size() + timestamp_and_kind_size;
  const size_t size = (2 * length_size) + coordinates_size + cell.value.size();
  const size_t start = cells.size();
  cells.resize(start + length_size + size);
  char* out = big_endian::write(&cells[start], size, length_size);
  out = big_endian::write(out, coordinates_size, length_size);
  out = big_endian::write(out, cell.value.size(), length_size);
  out = write_sized(out, cell.key, sizeof(int16_t));
  out = write_sized(out, cell.family, sizeof(int8_t));
  out = std::ranges::copy(cell.qualifier, out).out;
  out = big_endian::write(out, cell.timestamp, sizeof(Millis));
  *out = static_cast<char>(cell.kind);
  std::ranges::copy(cell.value, out + 1);
}

std::string_view take_bytes(std::string_view& bytes, size_t size) {
  if (size > bytes.size()) throw garbled();
  const std::string_view taken = bytes.substr(0, size);
  bytes.remove_prefix(size);
  return taken;
}

std::string_view take_sized(std::string_view& bytes, size_t width) {
  const size_t size = take_length(bytes, width);
  return take_bytes(bytes, size);
}

Cell take_cell(std::string_view& cells) {
  std::string_view bytes = take_sized(cells, length_size);
  const size_t coordinates_size = take_length(bytes, length_size);
  const size_t value_size = take_length(bytes, length_size);
  std::string_view coordinates = take_bytes(bytes, coordinates_size);
  Cell cell{.value = take_bytes(bytes, value_size)};
  cell.key = take_sized(coordinates, sizeof(int16_t));
  cell.family = take_sized(coordinates, sizeof(int8_t));
  if (coordinates.size() < timestamp_and_kind_size) throw garbled();
  cell.qualifier = take_bytes(coordinates, coordinates.size() - timestamp_and_kind_size);
  cell.timestamp = big_endian::read(take_bytes(coordinates, sizeof(Millis)));
  cell.kind = static_cast<Cell::Kind>(coordinates.front());
  return cell;
}

std::string_view take_cells(std::string_view& cells, size_t count) {
  std::string_view rest = cells;
  for (; count > 0; --count) take_sized(rest, length_size);
  return take_bytes(cells, cells.size() - rest.size());
}

std::vector<std::string_view> rows_of(std::string_view cells) {
  std::vector<std::string_view> rows;
  for (std::string_view key; !cells.empty();) {
    const char* start = cells.data();
    const Cell cell = take_cell(cells);
    if (rows.empty() || cell.key != key) rows.emplace_back(start, 0);
    rows.back() = {rows.back().data(), cells.data()};
    key = cell.key;
  }
  return rows;
}

void append_mutation(std::string& list, const Mutation& mutation) {
  if (mutation.cells.empty()) return;
  big_endian::append(list, mutation.cells.size(), length_size);
  list += mutation.cells;
  list += static_cast<char>(mutation.time_to_live ? sizeof(Millis) : 0);
  if (mutation.time_to_live) big_endian::append(list, *mutation.time_to_live, sizeof(Millis));
}

std::vector<Mutation> mutations_of(std::string_view list) {
  std::vector<Mutation> mutations;
  while (!list.empty()) {
    Mutation& mutation = mutations.emplace_back(Mutation{take_sized(list, length_size)});
    const std::string_view time_to_live = take_sized(list, 1);
    if (time_to_live.size() == sizeof(Millis)) mutation.time_to_live = big_endian::read(time_to_live);
  }
  return mutations;
}

}  // namespace weir::hbase
