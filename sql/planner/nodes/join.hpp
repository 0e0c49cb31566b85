#pragma once

#include <optional>
#include <variant>

#include "sql/planner/join_conditions.hpp"
#include "weir/topology.hpp"

namespace weir::plan {

/// Every kind of join. Its inputs and conditions decide how it runs.
class Join final : public Node {
public:
  /// FOR SYSTEM_TIME AS OF: the event time of each input, among its own columns.
  struct Temporal {
    int left_time;
    int right_time;
    /// What the right input holds versions of. Other equalities only test the version that was found.
    UniqueKey key;
  };

  struct Spec {
    JoinKind kind = JoinKind::inner;
    /// Over the left columns, then the right ones.
    Conditions conditions;
    std::optional<Temporal> temporal;
  };

  Join(PlanPtr left, PlanPtr right, Spec spec, Origin origin);

  const Spec& spec() const { return spec_; }

  Description describe() const override;
  /// Without the conditions that only filter its output, and leave no trace in its state.
  Description describe_state() const;
  std::vector<ColumnUse> reads(const ColumnUse& used) const override;
  Rewritten rebuilt(std::span<const Rewritten> inputs, const ColumnUse& used) const override;
  PlanPtr filtered(Conditions conditions, const FilterPusher& pusher) const override;
  bool needs_update_before(size_t input, bool wanted) const override;
  bool reads_watermark() const override;
  bool looks_up_retractions() const override { return !spec_.temporal; }
  Stream lower(Lowering& lowering) const override;

private:
  /// Keeps both inputs whole.
  struct Regular {};

  const Node& left() const { return *input(0); }
  const Node& right() const { return *input(1); }
  Columns both_columns() const;
  void choose_strategy();
  Columns output_columns() const;
  ChangeSet output_changes() const;
  std::vector<UniqueKey> output_keys() const;
  /// Says when a regular join forgets the rows of one input.
  void limit_state(JoinSpec& spec, Port port, Lowering& lowering) const;
  OperatorNode make_operator(JoinSpec spec, Lowering& lowering) const;

  Spec spec_;
  JoinKey key_;
  std::variant<Regular, JoinWindow, JoinInterval, Temporal> strategy_;
};

PlanPtr join(PlanPtr left, PlanPtr right, Join::Spec spec, Origin origin);

/// Whether a join of this kind may give NULLs in place of a row of `side`.
bool pads(JoinKind kind, Side side);

}  // namespace weir::plan
