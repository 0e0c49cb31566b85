#pragma once

#include <limits>
#include <list>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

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
  struct Place;
  /// Points into the index, whose elements never move.
  using Order = std::list<std::pair<const std::string, Place>*>;
  struct Place {
    Order::iterator in_order;
  };
  using Index = std::unordered_multimap<std::string, Place>;

  void erase(Index::iterator row);
  void forget_first();

  Limits limits_;
  Order order_;
  Index index_;
  /// The row after the one that was retracted last.
  Order::iterator vacated_ = order_.end();
  size_t bytes_ = 0;
  size_t forgotten_ = 0;
};

}  // namespace weir::output
