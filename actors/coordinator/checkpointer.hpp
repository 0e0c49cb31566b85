#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "actors/job_plan.hpp"
#include "checkpoints/job_store.hpp"

namespace weir::actors {

/// Gathers what the tasks report at each barrier into a checkpoint.
class Checkpointer {
public:
  /// Finds the checkpoint to resume from, and puts the sinks back to it. If it does not fit the job, this
  /// throws and has changed nothing. `job` must outlive the checkpointer.
  Checkpointer(const JobPlan& job, const std::shared_ptr<Post>& post,
               const std::function<void(const std::string&)>& notify);

  /// Of the checkpoint that was last published or resumed from; 0 if there is none.
  uint64_t last_number() const { return manifest_.number; }
  /// These are valid until the first `publish`.
  bool has_new_nodes() const;
  const checkpoints::NodeRecord* stored(NodeId node) const;
  Start start_of(NodeId node) const;

  /// Notes the splits that have been dealt, unless it knows them.
  void add(NodeId source, std::span<const Split> splits);
  void add(const Saved& saved);
  void add(Passed passed) { note(passed.task, std::move(passed.standing)); }
  /// The end of a task that `has_passed` the barrier under way belongs to the checkpoint after it.
  void add(Ended ended, bool has_passed);
  /// Shows `on_stored` each record, once it is stored. After this, sinks may commit.
  void publish(const std::function<void(NodeId, const checkpoints::NodeRecord&)>& on_stored);

private:
  /// A source, a stateful operator or a sink.
  struct Member {
    /// Of its record in `manifest_`.
    size_t index = 0;
    const checkpoints::NodeRecord* stored = nullptr;
    int ended_partitions = 0;
    /// Indexes into the record's splits, by name.
    std::unordered_map<std::string, size_t> splits;
  };

  void resume();
  void recover_sinks(const std::shared_ptr<Post>& post) const;
  void note(TaskId task, Standing standing);
  void note(Member& source, checkpoints::SplitRecord split, bool replaces);

  const JobPlan& job_;
  checkpoints::JobStore store_;
  std::shared_ptr<const checkpoints::Checkpoint> resumed_;
  /// The next checkpoint so far, under the number of the last.
  checkpoints::Manifest manifest_;
  std::map<NodeId, Member> members_;
  std::vector<Ended> later_ends_;
};

}  // namespace weir::actors
