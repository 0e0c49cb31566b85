#include "actors/coordinator/checkpointer.hpp"

#include <algorithm>

#include "actors/hosts/host.hpp"
#include "checkpoints/matching.hpp"
#include "checkpoints/spill.hpp"
#include "checkpoints/undo_log.hpp"
#include "core/errors.hpp"
#include "core/random_tag.hpp"
#include "weir/joint_sink.hpp"

namespace weir::actors {
namespace {

using checkpoints::NodeRecord;

/// The record of a node that has done nothing yet. An operator without state has none.
std::optional<NodeRecord> blank_record(const Node& node, TaskContext context) {
  const Identity identity = node.identity.value_or(Identity{hash_bytes(node.name)});
  NodeRecord record{.name = node.name,
                    .definition = identity.definition,
                    .filters = identity.filters,
                    .parallelism = node.parallelism};
  if (std::holds_alternative<Sink>(node.task)) {
    record.kind = identity.takes_updates ? NodeRecord::Kind::sink_of_updates : NodeRecord::Kind::sink;
    record.tag = random_tag();
  } else if (const auto* step = std::get_if<OperatorNode>(&node.task)) {
    // Only the operator knows its tables, and it adds them when it is made.
    StateStore state;
    context.state = &state;
    step->make_operator(context);
    if (!state.has_tables()) return std::nullopt;
    record.kind = NodeRecord::Kind::state;
    record.layout = state.signature();
  }
  return record;
}

void commit_again(SinkWriter& writer, std::span<const std::string> prepared) {
  auto* joint = dynamic_cast<JointSinkWriter*>(&writer);
  if (joint != nullptr && !prepared.empty()) return joint->commit_all(prepared);
  for (const std::string& part : prepared) writer.commit(part);
}

}  // namespace

Checkpointer::Checkpointer(const JobPlan& job, const std::shared_ptr<Post>& post,
                           const std::function<void(const std::string&)>& notify)
    : job_{job},
      store_{job.options.checkpoints->folder, job.options.checkpoints->job},
      resumed_{store_.latest(notify)} {
  for (TaskId task = 0; task < job.tasks.size(); task += job.node_of(task).parallelism) {
    std::optional<NodeRecord> record = blank_record(job.node_of(task), make_context(job, task, post));
    if (!record) continue;
    members_[job.tasks[task].node].index = manifest_.nodes.size();
    manifest_.nodes.push_back(std::move(*record));
  }
  if (resumed_) {
    resume();
    notify(fmt::format("resuming from the checkpoint `{}`", resumed_->path()));
    recover_sinks(post);
  }
  store_.rewind(manifest_.number);
}

void Checkpointer::resume() {
  const auto matches = checkpoints::match_nodes(manifest_.nodes, resumed_->manifest().nodes);
  manifest_.number = resumed_->manifest().number;
  for (auto& [node, member] : members_) {
    member.stored = matches[member.index];
    if (member.stored == nullptr) continue;
    NodeRecord& record = manifest_.nodes[member.index];
    record.watermark = member.stored->watermark;
    record.tag = member.stored->tag;
    for (const checkpoints::SplitRecord& split : member.stored->splits) note(member, split, true);
  }
}

// One writer does the work of all partitions before any starts, for they may now own other keys.
void Checkpointer::recover_sinks(const std::shared_ptr<Post>& post) const {
  const CheckpointOptions& options = *job_.options.checkpoints;
  store_.allow_commit(resumed_->manifest());
  for (TaskId task = 0; task < job_.tasks.size(); task += job_.node_of(task).parallelism) {
    const auto* sink = std::get_if<Sink>(&job_.node_of(task).task);
    const NodeRecord* record = stored(job_.tasks[task].node);
    if (sink == nullptr || record == nullptr) continue;
    StateStore state;
    TaskContext context = make_context(job_, task, post);
    context.state = &state;
    const std::unique_ptr<SinkWriter> writer = sink->make_writer(context);
    writer->use_checkpoints({.tag = record->tag,
                             .log_undo = [](std::string_view) {},
                             .read_spilled =
                                 [&](std::string_view name) {
                                   return checkpoints::read_spilled(*options.folder, options.job, name);
                                 }});
    commit_again(*writer, record->prepared);
    checkpoints::replay_undo_logs(*options.folder, options.job, record->tag, manifest_.number,
                                  [&](std::string_view undone) { writer->undo(undone); });
    writer->discard_uncommitted();
  }
}

bool Checkpointer::has_new_nodes() const {
  return std::ranges::any_of(members_, [](const auto& entry) { return entry.second.stored == nullptr; });
}

const NodeRecord* Checkpointer::stored(NodeId node) const {
  const auto found = members_.find(node);
  return found == members_.end() ? nullptr : found->second.stored;
}

Start Checkpointer::start_of(NodeId node) const {
  const auto found = members_.find(node);
  if (found == members_.end()) return {};
  const Member& member = found->second;
  if (member.stored != nullptr) return {{resumed_, member.stored}, resumed_};
  return {std::make_shared<const NodeRecord>(manifest_.nodes[member.index]), resumed_};
}

void Checkpointer::add(NodeId source, std::span<const Split> splits) {
  for (const Split& split : splits) note(members_.at(source), {split.name, split.position}, false);
}

void Checkpointer::add(const Saved& saved) {
  const TaskPlan& task = job_.tasks[saved.task];
  manifest_.nodes[members_.at(task.node).index].blocks.push_back({task.partition, store_.add(saved.block)});
}

void Checkpointer::add(Ended ended, bool has_passed) {
  if (has_passed) return later_ends_.push_back(std::move(ended));
  note(ended.task, std::move(ended.standing));
  const auto found = members_.find(job_.tasks[ended.task].node);
  if (found == members_.end()) return;
  NodeRecord& record = manifest_.nodes[found->second.index];
  record.finished = ++found->second.ended_partitions == record.parallelism;
}

void Checkpointer::note(TaskId task, Standing standing) {
  const auto found = members_.find(job_.tasks[task].node);
  if (found == members_.end()) return;
  NodeRecord& record = manifest_.nodes[found->second.index];
  if (record.kind != NodeRecord::Kind::source || job_.tasks[task].partition == 0)
    record.watermark = std::max(record.watermark, standing.watermark);
  for (checkpoints::SplitRecord& split : standing.splits) note(found->second, std::move(split), true);
  if (!standing.prepared.empty()) record.prepared.push_back(std::move(standing.prepared));
}

void Checkpointer::note(Member& source, checkpoints::SplitRecord split, bool replaces) {
  std::vector<checkpoints::SplitRecord>& splits = manifest_.nodes[source.index].splits;
  const auto [entry, is_new] = source.splits.try_emplace(split.name, splits.size());
  if (is_new) splits.emplace_back();
  if (is_new || replaces) splits[entry->second] = std::move(split);
}

// What is prepared is committed before the next barrier, so no later checkpoint needs it.
void Checkpointer::publish(const std::function<void(NodeId, const NodeRecord&)>& on_stored) {
  ++manifest_.number;
  store_.publish(manifest_);
  store_.allow_commit(manifest_);
  for (auto& [node, member] : members_) {
    NodeRecord& record = manifest_.nodes[member.index];
    on_stored(node, record);
    record.blocks.clear();
    record.prepared.clear();
    member.stored = nullptr;
  }
  resumed_.reset();
  for (Ended& ended : std::exchange(later_ends_, {})) add(std::move(ended), false);
}

}  // namespace weir::actors
