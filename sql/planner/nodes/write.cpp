#include "sql/planner/nodes/write.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "operators/not_null.hpp"
#include "operators/rank/rank.hpp"
#include "operators/upserts.hpp"
#include "sql/planner/lowering.hpp"

namespace weir::plan {
namespace {

/// The step furthest upstream that makes the updates which reach `node`.
const Node& origin_of_updates(const Node& node) {
  const auto updating = std::ranges::find_if(node.inputs(), &Node::updates);
  return updating == node.inputs().end() ? node : origin_of_updates(**updating);
}

}  // namespace

Write::Write(PlanPtr input, std::shared_ptr<const Target> target, Origin origin)
    : Node{{std::move(input)}, std::move(origin)}, target_{std::move(target)} {}

Description Write::describe() const {
  return Description{"Write", input()->columns()}
      .add("to", origin().words)
      .add(materializes() ? "latest row by" : "by", target_->key)
      .unshared();
}

Rewritten Write::rebuilt(std::span<const Rewritten> inputs, const ColumnUse&) const {
  return {std::make_shared<Write>(inputs.front().node, target_, origin()), ColumnMap{}};
}

bool Write::materializes() const {
  return input()->updates() && !target_->key.empty() && !input()->key_within(target_->key);
}

bool Write::moves_rows() const {
  const std::optional<UniqueKey> own = input()->key_within(target_->key);
  return target_->deletes_moved_rows && input()->updates() && own && own->size() < target_->key.size();
}

bool Write::sink_needs_update_before() const {
  return target_->sink.accepts.has(ChangeKind::update_before) && !target_->sink.ignores_update_before;
}

bool Write::needs_update_before(size_t, bool) const {
  return materializes() || moves_rows() || sink_needs_update_before();
}

void Write::check_changes() const {
  if (!input()->updates() || !target_->sink.accepts.insert_only()) return;
  const Node& culprit = origin_of_updates(*input());
  const Origin& cause = culprit.origin();
  const char* windowed =
      culprit.inputs().size() == 1 ? "group by window_start and window_end of a TUMBLE window, or " : "";
  throw input_error("{} only accepts inserts, but the query makes updates", origin().words)
      .also(cause.span, culprit.inputs().empty()
                            ? cause.words + " is a changelog"
                            : fmt::format("this {} revises earlier results", cause.words))
      .hint(fmt::format("{}choose a sink that accepts updates", windowed));
}

Stream Write::without_nulls(Lowering& lowering) const {
  const auto is_required = [](const Field& column) { return !column.type.nullable(); };
  if (std::ranges::none_of(target_->columns, is_required)) return lowering.input();
  OperatorNode task{make_not_null({target_->columns, lowering.settings().not_null_enforcer, origin().span})};
  return lowering.add(std::move(task), {Feed::forward(lowering.input())})
      .partitioned(lowering.input().partitioned_by);
}

Stream Write::lower(Lowering& lowering) const {
  check_changes();
  const std::vector<int>& key = target_->key;
  Stream rows = without_nulls(lowering);
  WriteRequest request = target_->request;
  request.changes = input()->changes();
  if (materializes()) {
    RankSpec latest{.types = types_of(input()->columns()),
                    .key = key,
                    .newest_first = true,
                    .updating_input = true,
                    .emit_update_before = sink_needs_update_before()};
    rows =
        lowering
            .add(lowering.expiring(make_rank(std::move(latest)), "every row, to find the latest of each key"),
                 {Feed::by_key(rows, key)})
            .partitioned(key);
    request.changes = sink_needs_update_before() ? ChangeSet::all() : ChangeSet::upserts();
  } else if (request.changes.has(ChangeKind::update_before) &&
             (moves_rows() ? !sink_needs_update_before()
                           : !target_->sink.accepts.has(ChangeKind::update_before))) {
    // Even if they were not asked for, a filter or another reader of the input may need them.
    rows =
        lowering.add(OperatorNode{make_upserts(key)}, {Feed::forward(rows)}).partitioned(rows.partitioned_by);
    request.changes = ChangeSet::upserts();
  }
  return lowering.add(target_->sink.write(request),
                      key.empty() ? Feed::forward(rows) : Feed::by_key(rows, key), target_->sink.parallelism);
}

}  // namespace weir::plan
