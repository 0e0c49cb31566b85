#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/bytes.hpp"

/// Values as text with a kind, as they go to and from databases.
namespace weir::cells {

/// A parameter or a result, in the server's own spelling.
struct Cell {
  /// Text stands for whatever its place in the statement calls for. Numbers are told apart, so that they
  /// are compared exactly. The kinds after `decimal` are only for Java, which converts nothing by itself.
  enum class Kind : uint8_t {
    null,
    text,
    bytes,
    boolean,
    integer,
    decimal,
    float32,
    float64,
    date,
    time,
    timestamp,
    instant
  };

  Kind kind;
  /// A zero byte follows it.
  std::string_view text;
};

inline size_t bytes_in(std::span<const Cell> cells) {
  size_t bytes = 0;
  for (const Cell& cell : cells) bytes += cell.text.size();
  return bytes;
}

/// Cells laid end to end, row after row. Their bytes can be stored, as undo records are.
class Cells {
public:
  /// `write` appends the cell's text to a string.
  template <class Write>
  void add_written(Cell::Kind kind, const Write& write) {
    bytes_ += static_cast<char>(kind);
    const size_t start = bytes_.append(sizeof(Size), '\0').size();
    write(bytes_);
    store(&bytes_[start - sizeof(Size)], static_cast<Size>(bytes_.size() - start));
    bytes_ += '\0';
  }
  void add(Cell cell) {
    add_written(cell.kind, [&](std::string& out) { out += cell.text; });
  }
  void clear() { bytes_.clear(); }

  std::string_view bytes() const { return bytes_; }
  /// The cells point into `bytes`.
  static std::vector<Cell> list(std::string_view bytes) {
    constexpr size_t header = 1 + sizeof(Size);
    std::vector<Cell> cells;
    while (!bytes.empty()) {
      cells.push_back({static_cast<Cell::Kind>(bytes[0]), bytes.substr(header, load<Size>(&bytes[1]))});
      bytes.remove_prefix(header + cells.back().text.size() + 1);
    }
    return cells;
  }

private:
  using Size = uint32_t;

  std::string bytes_;
};

}  // namespace weir::cells
