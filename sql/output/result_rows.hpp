#pragma once

#include <limits>
#include <list>
#include <string>
#include <string_view>
#include <vector>

#include <boost/unordered/unordered_flat_set.hpp>

#include "weir/change.hpp"

namespace weir::output {

/// The rows that a changelog leaves, as text, in the order in which they came. An updated row keeps its
/// place.
class ResultRows {
public:
  /// Past either, the first rows are forgotten. One is always kept.
  struct Limits {
    size_t rows = std::numeric_limits<size_t>::max();
    size_t bytes = std::numeric_limits<size_t>::max();
  };

  explicit ResultRows(Limits limits) : limits_{limits} {}
  ResultRows(const ResultRows&) = delete;
  ResultRows& operator=(const ResultRows&) = delete;

  void apply(ChangeKind kind, const std::string& row);

  size_t size() const { return order_.size(); }
  size_t forgotten() const { return forgotten_; }
  /// The rows must exist. Valid until the next change.
  std::vector<std::string_view> slice(size_t first, size_t count) const;

private:
  struct Row;
  using Order = std::list<Row>;
  struct Row {
    std::string text;
    size_t hash;
    /// The rows with the same text that came just before and just after, or the end.
    Order::iterator older;
    Order::iterator newer;
  };
  struct Text {
    std::string_view text;
    size_t hash;
  };
  /// Hashes and compares rows by their text.
  struct ByText {
    using is_transparent = void;

    static Text of(Order::iterator row) { return {row->text, row->hash}; }
    static Text of(Text text) { return text; }
    size_t operator()(auto row) const { return of(row).hash; }
    bool operator()(auto left, auto right) const { return of(left).text == of(right).text; }
  };

  void erase(Order::iterator row);

  Limits limits_;
  Order order_;
  /// Of each text.
  boost::unordered_flat_set<Order::iterator, ByText, ByText> newest_;
  /// The row after the one that was retracted last.
  Order::iterator vacated_ = order_.end();
  size_t bytes_ = 0;
  size_t forgotten_ = 0;
};

}  // namespace weir::output
