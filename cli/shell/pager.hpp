#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>

#include "sql/output/grid.hpp"
#include "sql/output/result_rows.hpp"
#include "weir/result_printer.hpp"

namespace weir::cli {

/// A query's result as pages of text, in the modes `table` and `changelog`. Thread-safe.
class Pager {
public:
  enum class Move : uint8_t { up, down, page_up, page_down, first, last, left, right };

  explicit Pager(const ResultHeader& header);

  void add(const Batch& batch);
  void move(Move move);

  bool empty() const;
  /// Whether all of the result can be printed without scrolling or wrapping.
  bool fits(ScreenSize screen) const;
  /// Redraws the whole screen. `state` says how the query is doing; `notice` may be empty.
  std::string frame(ScreenSize screen, std::string_view state, std::string_view notice);
  /// The current page as plain lines, to leave behind.
  std::string page(ScreenSize screen);

private:
  /// Scrolls within what there is.
  void lay_out(size_t lines, size_t columns);
  std::vector<std::string> grid_lines() const;
  std::string position() const;

  mutable std::mutex mutex_;
  bool shows_changes_;
  output::Grid grid_;
  output::Grid::Row cells_;
  output::ResultRows rows_;

  /// Whether the page moves along to show the latest rows.
  bool follows_;
  /// Counts the rows that are forgotten too, so that the page stays still while they go.
  size_t top_ = 0;
  size_t left_ = 0;
  size_t page_rows_ = 1;
  size_t page_columns_ = 1;
};

}  // namespace weir::cli
