#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sql/planner/columns.hpp"
#include "sql/planner/description.hpp"
#include "weir/change.hpp"

namespace weir::plan {

class FilterPusher;
class Lowering;
class Node;
struct Stream;

using PlanPtr = std::shared_ptr<const Node>;
/// Conditions that must all be TRUE. Each sees only the rows that passed those before it.
using Conditions = std::vector<ExprPtr>;
/// Columns, in ascending order, on which no two rows agree at one time, and for each value of which the
/// changes stay in order. If it is empty there is at most one row.
using UniqueKey = std::vector<int>;

/// The piece of SQL that a node stands for.
struct Origin {
  /// In the user's words: "GROUP BY", "table `orders`".
  std::string words;
  Span span;
  /// What a STATE_TTL hint gives the state of each input. 0 is for ever.
  std::array<std::optional<Millis>, 2> time_to_live;
};

/// Ranks count from 1, and both ends are included.
struct RankRange {
  static constexpr int64_t unbounded = INT64_MAX;

  int64_t first = 1;
  int64_t last = 1;
};

/// How closely rows must keep to the watermark. Each level includes those before it.
enum class TimeNeed : uint8_t {
  none,
  /// No row may be held back while the watermark passes it.
  in_step,
  /// Each row must know the watermark that it met, even if it is not late itself.
  exact,
};

/// The need of a step that retracts earlier rows, which can be late even if those that replace them are not.
inline TimeNeed to_retract_earlier_rows(TimeNeed wanted) {
  return wanted == TimeNeed::none ? wanted : TimeNeed::exact;
}

/// A column that `rises` or `falls` may also stay as it is, or turn from NULL into any value.
enum class Trend : uint8_t { unknown, constant, rises, falls };

/// A node after a rewrite, and where the columns that it had are now.
struct Rewritten {
  PlanPtr node;
  ColumnMap map;
};

/// A step of a query plan. Nodes are immutable and may be shared, so a plan is a graph without cycles.
/// Each kind lives in a file of its own under `nodes/`, and the rewrites know only this interface.
class Node : public std::enable_shared_from_this<Node> {
public:
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;
  Node(Node&&) = delete;
  Node& operator=(Node&&) = delete;
  virtual ~Node() = default;

  /// Null if this is another kind of node.
  template <class Kind>
  const Kind* as() const {
    return dynamic_cast<const Kind*>(this);
  }

  const std::vector<PlanPtr>& inputs() const { return inputs_; }
  const PlanPtr& input(size_t index = 0) const { return inputs_[index]; }
  const Origin& origin() const { return origin_; }
  bool batch_mode() const { return batch_mode_; }

  const Columns& columns() const { return output_.columns; }
  const OutputColumn& column(int index) const { return output_.columns[index]; }
  int width() const { return static_cast<int>(output_.columns.size()); }
  /// An expression for one column of the output, or one for each.
  ExprPtr ref(int index) const { return column_ref(index, column(index).type); }
  std::vector<ExprPtr> refs() const;

  /// The changes that it makes if its `-U` are wanted.
  ChangeSet changes() const { return output_.changes; }
  bool updates() const { return !output_.changes.insert_only(); }
  const std::vector<UniqueKey>& unique_keys() const { return output_.unique_keys; }
  /// The first unique key that lies within `columns`.
  std::optional<UniqueKey> key_within(std::span<const int> columns) const;

  virtual Description describe() const = 0;

  /// What it reads of each input if `used` of its output is read. By default, everything.
  virtual std::vector<ColumnUse> reads(const ColumnUse& used) const;
  /// The same step over other inputs, which hold at least what `reads(used)` named. It may leave out
  /// columns that are not used, and keeps the order of the rest.
  virtual Rewritten rebuilt(std::span<const Rewritten> inputs, const ColumnUse& used) const = 0;
  /// The same step over inputs that have the same columns as its own.
  PlanPtr with_inputs(const std::vector<PlanPtr>& inputs) const;

  /// The column of the only input on which a filter has the effect that it would have on `column`, if
  /// there is one: a grouping key has one, and a sum has not.
  virtual std::optional<int> filter_source(int /*column*/) const { return std::nullopt; }
  /// The rows that pass `conditions`, which are applied as early as `filter_source` allows.
  virtual PlanPtr filtered(Conditions conditions, const FilterPusher& pusher) const;
  /// If `column` is a ROW_NUMBER, the rows in which it lies within `range`: a Top-N. Otherwise null.
  /// Unless `quota` is null, it is an integer that bounds the ranks of each partition too.
  virtual PlanPtr top_rows(int /*column*/, RankRange /*range*/, const ExprPtr& /*quota*/) const {
    return nullptr;
  }

  /// Whether an input that updates must send its `-U`, given whether this node's own are `wanted`.
  virtual bool needs_update_before(size_t /*input*/, bool /*wanted*/) const { return true; }
  /// Whether it finds the row that a retraction takes back by comparing all of their values.
  virtual bool looks_up_retractions() const { return false; }
  /// Whether it goes wrong if a retraction differs from its row in a column that it reads.
  virtual bool needs_exact_retractions() const { return looks_up_retractions(); }
  /// Whether its retractions can differ from the rows that they take back, as they do in a column of NOW().
  virtual bool retracts_inexactly() const { return false; }

  /// If it is certain that no value of a timestamp `column` is further behind the last watermark that was
  /// sent before it, how far that is. A time attribute has no such bound, since its rows can be late.
  virtual std::optional<Millis> longest_lag(int /*column*/) const { return std::nullopt; }
  /// Which way `column` moves when a row is updated. Unknown if a row can be taken back for good.
  virtual Trend trend(int /*column*/) const { return Trend::unknown; }

  /// Whether its output can depend on the watermark. If no node's does, none is made.
  virtual bool reads_watermark() const { return false; }
  /// What it needs of its inputs' event time, given what is `wanted` of its own.
  virtual TimeNeed needs_of_time(TimeNeed wanted) const {
    return reads_watermark() ? std::max(wanted, TimeNeed::in_step) : wanted;
  }

  /// Adds the operators that compute it. Throws if it cannot run.
  virtual Stream lower(Lowering& lowering) const = 0;

protected:
  struct Output {
    Columns columns;
    ChangeSet changes = ChangeSet::inserts();
    std::vector<UniqueKey> unique_keys;
  };

  /// The constructor of a derived class calls `set_output`.
  Node(std::vector<PlanPtr> inputs, Origin origin);
  /// For a node without inputs.
  Node(bool batch_mode, Origin origin);
  void set_output(Output output);

private:
  std::vector<PlanPtr> inputs_;
  Origin origin_;
  bool batch_mode_;
  int depth_ = 0;
  Output output_;
};

/// The keys of which `map` keeps every column.
std::vector<UniqueKey> surviving_keys(std::span<const UniqueKey> keys, const ColumnMap& map);

/// The keys whose changes stay in order when rows are routed by the columns `routing`.
std::vector<UniqueKey> keys_kept_in_order(std::vector<UniqueKey> keys, std::vector<int> routing);

/// Every node that `roots` reach, once, and each after its inputs.
std::vector<PlanPtr> bottom_up(std::span<const PlanPtr> roots);

}  // namespace weir::plan
