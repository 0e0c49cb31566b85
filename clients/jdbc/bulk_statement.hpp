#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>

#include "clients/jdbc/dialect.hpp"

namespace weir::jdbc {

/// A statement that repeats a part for each of many items, such as the rows of an INSERT. Items go in runs
/// whose lengths are powers of two, so that a connection prepares only a few texts.
class BulkStatement {
public:
  struct Form {
    std::string head;
    /// The text of the item at a position of its run. If neither this nor `pack` is set, `head` is the
    /// statement for one item, and the connection takes all items as a batch.
    std::function<std::string(size_t)> item;
    std::string separator;
    std::string tail;
    /// Of one item.
    size_t parameters = 1;
    size_t longest_run = 1;
    /// If set, `head` is the whole text, and this makes its parameters from those of a run.
    decltype(ArrayRows::pack) pack;
  };

  explicit BulkStatement(Form form) : form_{std::move(form)} {}

  /// `cells` are the parameters of all items. The server may still be at work; see `Connection::start`.
  void start(Connection& connection, std::span<const Cell> cells);
  /// For items that are queries whose first column is their position. Appends the other columns of all rows
  /// to `out`, and returns the item that found each.
  std::vector<RowIndex> query(Connection& connection, std::span<const Cell> cells, Cells& out);

private:
  std::span<const Cell> next_run(std::span<const Cell> cells) const;
  const std::string& text_for(std::span<const Cell> run);

  Form form_;
  std::map<size_t, std::string> texts_;
};

}  // namespace weir::jdbc
