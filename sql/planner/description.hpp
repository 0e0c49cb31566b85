#pragma once

#include <span>
#include <string>
#include <vector>

#include "sql/planner/columns.hpp"

namespace weir::plan {

/// All that sets a node apart, but for its inputs. EXPLAIN shows it, and nodes that have equal inputs and
/// equal descriptions are computed once, so it must leave out nothing that changes the output.
class Description {
public:
  /// `input` has the names of the columns that the items refer to.
  explicit Description(std::string title, Columns input = {});

  /// Empty items are left out.
  Description& add(std::string label, std::string text);
  Description& add(std::string label, std::vector<ExprPtr> exprs);
  Description& add(std::string label, std::span<const int> columns);

  /// Makes it equal to no other, for a step that has an effect each time that it is written.
  Description& unshared();

  /// Those of all items.
  std::vector<ExprPtr> exprs() const;

  /// `Title(label=[a, b], ...)`
  std::string to_string() const;
  Hash hash() const;
  /// An expression that is not deterministic equals no other.
  friend bool operator==(const Description& left, const Description& right);

private:
  struct Item {
    std::string label;
    std::string text;
    std::vector<ExprPtr> exprs;
  };

  std::string title_;
  Columns input_;
  std::vector<Item> items_;
  bool shareable_ = true;
};

}  // namespace weir::plan
