#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "weir/session.hpp"

namespace weir::output {

/// Lays rows out between rules. Values are never cut short: columns widen to fit them.
class Grid {
public:
  /// A row's cells, each safe on a terminal and followed by a tab.
  using Row = std::string;

  Grid(const ResultHeader& header, bool shows_kind);

  /// Replaces the contents of `cells`, and widens the columns for them.
  void read(const Batch& batch, RowIndex row, Row& cells);
  /// Of a line, in terminal cells.
  size_t width() const;
  /// Narrows the columns to a line of `limit` cells, if it can. Values of `rows` then take several lines.
  void narrow_to(size_t limit, std::span<const Row> rows);

  void append_rule(std::string& out) const;
  /// The names between two rules.
  void append_header(std::string& out) const;
  void append_row(std::string& out, std::string_view cells) const;

private:
  struct Track {
    size_t width = 0;
    bool right_aligned = false;
  };

  static void end_cell(Track& track, Row& cells, size_t start);
  static void append_cell(std::string& out, const Track& track, std::string_view cell);
  void append_wrapped_row(std::string& out, std::string_view cells) const;

  TimeZone zone_;
  bool shows_kind_;
  std::vector<Track> tracks_;
  Row names_;
  bool is_narrowed_ = false;
};

}  // namespace weir::output
