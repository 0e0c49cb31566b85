#include "sql/planner/nodes/join.hpp"

#include <array>

#include "sql/planner/expr_tools.hpp"

namespace weir::plan {

bool pads(JoinKind kind, Side side) {
  return kind == JoinKind::full || kind == (side == Side::left ? JoinKind::right : JoinKind::left);
}

PlanPtr join(PlanPtr left, PlanPtr right, Join::Spec spec, Origin origin) {
  return std::make_shared<Join>(std::move(left), std::move(right), std::move(spec), std::move(origin));
}

Join::Join(PlanPtr left, PlanPtr right, Spec spec, Origin origin)
    : Node{{std::move(left), std::move(right)}, std::move(origin)}, spec_{std::move(spec)} {
  choose_strategy();
  set_output({output_columns(), output_changes(), output_keys()});
}

Columns Join::both_columns() const {
  Columns columns = left().columns();
  columns.insert(columns.end(), right().columns().begin(), right().columns().end());
  return columns;
}

void Join::choose_strategy() {
  if (spec_.temporal) {
    strategy_ = *spec_.temporal;
    key_ = find_key(spec_.conditions, left().width(), spec_.temporal->key);
    return;
  }
  key_ = find_key(spec_.conditions, left().width());
  if (left().updates() || right().updates()) return;
  if (const auto window = find_window(key_, left(), right())) {
    strategy_ = *window;
  } else if (emits_pairs(spec_.kind)) {
    Conditions rest = spec_.conditions;
    const auto interval = take_interval(rest, both_columns(), left().width());
    if (!interval) return;
    strategy_ = *interval;
    key_ = find_key(rest, left().width());
  }
}

Columns Join::output_columns() const {
  Columns columns = emits_pairs(spec_.kind) ? both_columns() : left().columns();
  for (int index = 0; std::cmp_less(index, columns.size()); ++index) {
    OutputColumn& column = columns[index];
    const Side side = index < left().width() ? Side::left : Side::right;
    const bool in_step = batch_mode() || std::holds_alternative<JoinInterval>(strategy_) ||
                         (std::holds_alternative<JoinWindow>(strategy_) && column.window) ||
                         (spec_.temporal && side == Side::left);
    if (!in_step || pads(spec_.kind, side)) column = column.untimed();
    if (pads(spec_.kind, side)) column.type = column.type.with_nullable(true);
  }
  return columns;
}

ChangeSet Join::output_changes() const {
  if (spec_.temporal) return left().changes();
  if (batch_mode() || !std::holds_alternative<Regular>(strategy_)) return ChangeSet::inserts();
  if (left().updates() || right().updates()) return ChangeSet::all();
  const bool only_adds = spec_.kind == JoinKind::inner || spec_.kind == JoinKind::semi;
  return only_adds ? ChangeSet::inserts() : ChangeSet{ChangeKind::insert, ChangeKind::remove};
}

std::vector<UniqueKey> Join::output_keys() const {
  const std::vector<int> left_columns = key_.columns(&KeyPart::left);
  const std::vector<int> right_columns = key_.columns(&KeyPart::right);
  const auto keys_of = [&](const Node& side, ExprPtr KeyPart::* values) {
    ColumnUse routed = ColumnUse::none(side.width());
    for (const KeyPart& part : key_.parts) routed.add(part.*values);
    return side.updates() ? keys_kept_in_order(side.unique_keys(), routed.columns()) : side.unique_keys();
  };
  std::vector<UniqueKey> left_keys = keys_of(left(), &KeyPart::left);
  if (!emits_pairs(spec_.kind) || spec_.temporal) return left_keys;
  if (spec_.kind == JoinKind::full) return {};
  const ColumnMap shifted{column_range(left().width(), right().width())};
  const std::vector<UniqueKey> right_keys = surviving_keys(keys_of(right(), &KeyPart::right), shifted);

  std::vector<UniqueKey> keys;
  if (!pads(spec_.kind, Side::left) && right().key_within(right_columns)) keys = left_keys;
  if (!pads(spec_.kind, Side::right) && left().key_within(left_columns))
    keys.insert(keys.end(), right_keys.begin(), right_keys.end());
  for (const UniqueKey& one : left_keys) {
    for (const UniqueKey& other : right_keys) {
      UniqueKey& both = keys.emplace_back(one);
      both.insert(both.end(), other.begin(), other.end());
    }
  }
  return keys;
}

Description Join::describe() const {
  constexpr std::array strategies{"Join", "WindowJoin", "IntervalJoin", "TemporalJoin"};
  constexpr std::array kinds{"inner", "left", "right", "full", "semi", "anti"};
  Description description{strategies.at(strategy_.index()), both_columns()};
  description.add("kind", kinds.at(static_cast<size_t>(spec_.kind))).add("on", spec_.conditions);
  if (const auto& times = spec_.temporal)
    description.add("times", std::array{times->left_time, left().width() + times->right_time});
  return description;
}

Description Join::describe_state() const {
  if (spec_.kind != JoinKind::inner || updates() || !std::holds_alternative<Regular>(strategy_))
    return describe();
  Description description{"Join"};
  for (const KeyPart& part : key_.parts)
    description.add("key", std::vector{part.left, part.right}).add("nulls", part.null_safe ? "equal" : "");
  return description;
}

std::vector<ColumnUse> Join::reads(const ColumnUse& used) const {
  ColumnUse both = ColumnUse::none(left().width() + right().width());
  both.add(used);
  both.add(spec_.conditions);
  if (const auto& times = spec_.temporal)
    both.add(std::array{times->left_time, left().width() + times->right_time});
  return {both.slice(0, left().width()), both.slice(left().width(), right().width())};
}

Rewritten Join::rebuilt(std::span<const Rewritten> inputs, const ColumnUse&) const {
  const ColumnMap both = inputs[0].map.followed_by(inputs[1].map, inputs[0].node->width());
  Spec spec{spec_.kind, both(spec_.conditions), spec_.temporal};
  if (auto& times = spec.temporal)
    times = {inputs[0].map(times->left_time), inputs[1].map(times->right_time), inputs[1].map(times->key)};
  return {join(inputs[0].node, inputs[1].node, std::move(spec), origin()),
          emits_pairs(spec_.kind) ? both : inputs[0].map};
}

bool Join::needs_update_before(size_t input, bool) const { return !spec_.temporal || input == 0; }

}  // namespace weir::plan
