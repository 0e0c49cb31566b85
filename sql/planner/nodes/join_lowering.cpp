#include "expressions/casts/cast.hpp"
#include "expressions/casts/coercion.hpp"
#include "expressions/functions/registry.hpp"
#include "operators/calc.hpp"
#include "sql/planner/lowering.hpp"
#include "sql/planner/nodes/calc.hpp"
#include "sql/planner/nodes/join.hpp"

namespace weir::plan {
namespace {

/// Whether equal values of the two types are stored, and so hashed, alike.
bool stored_alike(const Type& one, const Type& other) {
  return (one.is_integer() && other.is_integer()) || (one.is_text() && other.is_text()) ||
         (one.is_timestamp() && one.kind() == other.kind());
}

KeyPart with_one_type(KeyPart part, const ExprContext& context) {
  if (stored_alike(part.left->type(), part.right->type())) return part;
  const Type type = *comparison_type(part.left->type(), part.right->type());
  return {cast(part.left, type, context), cast(part.right, type, context), part.null_safe};
}

/// An input, with the parts of its key that have to be computed as columns after its own.
struct KeyedInput {
  JoinInput spec;
  Stream stream;
};

KeyedInput keyed(const PlanPtr& input, const Stream& stream, std::span<const ExprPtr> key,
                 Lowering& lowering) {
  ExtraColumns extra{input};
  std::vector<int> columns = extra.add(key);
  const PlanPtr wide = extra.plan();
  KeyedInput result{{types_of(wide->columns()), std::move(columns), input->updates()}, stream};
  if (wide != input)
    result.stream = lowering.add(OperatorNode{make_calc({.outputs = wide->as<Calc>()->outputs()})},
                                 {Feed::forward(stream)});
  return result;
}

}  // namespace

bool Join::reads_watermark() const { return !std::holds_alternative<Regular>(strategy_) || spec_.temporal; }

void Join::limit_state(JoinSpec& spec, Port port, Lowering& lowering) const {
  const bool is_left = port == Port::left;
  const size_t index = is_left ? 0 : 1;
  JoinInput& own = is_left ? spec.left : spec.right;
  own.time_to_live = lowering.time_to_live(index);
  if (spec.is_only_listed(port))
    own.last_chance = find_last_chance(spec_.conditions, both_columns(), port, is_left ? right() : left());
  if (own.last_chance) {
    lowering.keeps(is_left ? "the left rows that may yet pair" : "the right rows that may yet pair",
                   Retention::Bound::time, index);
  } else {
    lowering.keeps(is_left ? "every left row" : "every right row", Retention::Bound::time_to_live, index);
  }
}

OperatorNode Join::make_operator(JoinSpec spec, Lowering& lowering) const {
  if (const auto* window = std::get_if<JoinWindow>(&strategy_)) {
    return lowering.timed(
        make_window_join(std::move(spec), window->end_part, lowering.clock_of(window->windowing)),
        "the rows of open windows");
  }
  if (const auto* interval = std::get_if<JoinInterval>(&strategy_)) {
    return lowering.timed(make_interval_join(std::move(spec), *interval), "the rows that may yet pair",
                          interval->event_time && spec_.kind != JoinKind::inner);
  }
  if (const auto& times = spec_.temporal) {
    lowering.keeps("the latest version of each key", Retention::Bound::none);
    return lowering.timed(make_temporal_join(std::move(spec), times->left_time, times->right_time),
                          "left rows and older versions");
  }
  limit_state(spec, Port::left, lowering);
  limit_state(spec, Port::right, lowering);
  return {batch_mode() ? make_batch_join(std::move(spec)) : make_regular_join(std::move(spec))};
}

Stream Join::lower(Lowering& lowering) const {
  JoinSpec spec{.kind = spec_.kind};
  std::vector<ExprPtr> left_key;
  std::vector<ExprPtr> right_key;
  for (const KeyPart& written : key_.parts) {
    if (written.null_safe) spec.null_safe_key_parts.push_back(static_cast<int>(left_key.size()));
    const KeyPart part = with_one_type(written, lowering.context());
    left_key.push_back(part.left);
    right_key.push_back(part.right);
  }
  const KeyedInput one = keyed(input(0), lowering.input(0), left_key, lowering);
  const KeyedInput other = keyed(input(1), lowering.input(1), right_key, lowering);
  spec.left = one.spec;
  spec.right = other.spec;

  const auto keyed_left_width = static_cast<int>(one.spec.types.size());
  const ColumnMap to_keyed =
      ColumnMap::identity(left().width()).followed_by(ColumnMap::identity(right().width()), keyed_left_width);
  if (const Conditions rest = to_keyed(key_.rest); !rest.empty()) {
    spec.condition =
        rest.size() == 1 ? rest.front() : builtin_functions().resolve("AND", rest, lowering.context());
  }
  Stream pairs = lowering.add(
      make_operator(std::move(spec), lowering),
      {Feed::by_key(one.stream, one.spec.key), Feed::by_key(other.stream, other.spec.key).into(Port::right)});

  const bool has_computed_key =
      one.stream.node != lowering.input(0).node || other.stream.node != lowering.input(1).node;
  if (has_computed_key)
    return lowering.add(OperatorNode{make_calc({.outputs = to_keyed(refs())})}, {Feed::forward(pairs)});
  return pads(spec_.kind, Side::left) ? pairs : pairs.partitioned(one.spec.key);
}

}  // namespace weir::plan
