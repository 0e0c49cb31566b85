#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "checkpoints/checkpoint_file.hpp"
#include "weir/batch.hpp"
#include "weir/error.hpp"
#include "weir/metrics.hpp"

/// Everything that the actors of a job say to each other.
namespace weir::actors {

/// One partition of one node, counted through the whole job.
using TaskId = size_t;
/// A channel's index among the inputs, or among the outputs, of one task.
using Slot = size_t;
/// Counts from 1, and on from the checkpoint that a job resumes from.
using BarrierId = uint64_t;

// Down a channel, in order.

struct Changes {
  Batch batch;
  /// The credit that the batch took, which the receiver gives back.
  size_t cost = 0;
};
/// Also says that the sender is not idle.
struct Watermark {
  Millis time;
};
/// The sender holds nobody back until its next `Watermark`.
struct Idle {};
/// Cuts the whole job's stream in two. The coordinator sends it to the sources.
struct Barrier {
  BarrierId id;
  /// Nothing follows this barrier.
  bool stops = false;
  /// Before it passes, operators give up what waits for the watermark.
  bool drains = false;
};
struct End {};
using Element = std::variant<Changes, Watermark, Idle, Barrier, End>;

// Up a channel.

struct Credit {
  size_t bytes;
};
/// The receiver has ended early, and reads no more.
struct Unwanted {};
using Feedback = std::variant<Credit, Unwanted>;

/// An `Element` or `Feedback`, with the slot by which its receiver knows the channel.
template <class Content>
struct OnChannel {
  Slot slot;
  Content content;
};

// To a host.

/// Comes before all input.
struct Start {
  /// What the task's node carries on from. Null if it has no part in checkpoints, or the job stores none.
  std::shared_ptr<const checkpoints::NodeRecord> record;
  /// Null unless the job resumes.
  std::shared_ptr<const checkpoints::Checkpoint> checkpoint;
};
/// Asks for nothing but another look at the clock and at what is left to do.
struct Tick {};
/// From `TaskContext::wake`.
struct Wake {};
/// Overtakes other messages.
struct Shutdown {};
struct Splits {
  std::vector<Split> splits;
  bool more_may_follow = false;
  /// How far resumed splits had come in event time, by name, and how far the reader had.
  std::map<std::string, Millis> watermarks;
  Millis furthest = start_of_time;
};
struct Decoded {
  uint64_t ticket;
  std::variant<Batch, Error> result;
};
/// Every task has passed this barrier, or ended before it.
struct Commit {
  BarrierId barrier;
  /// To the first partition of a sink that commits jointly: what all have prepared.
  std::vector<std::string> joint;
};
/// Answers a `Saved`, and is the credit for another.
struct Written {};
using Instruction = std::variant<Start, Tick, Wake, Shutdown, Splits, Barrier, Commit, Written>;

// To the coordinator.

struct Stop {
  /// Without a last barrier.
  bool cancels = false;
  bool drains = false;
};
struct CheckpointNow {};
/// A task's part of a checkpoint, but for its state.
struct Standing {
  Millis watermark = start_of_time;
  /// A reader's, with those that it has finished since it last told.
  std::vector<checkpoints::SplitRecord> splits;
  /// A sink's.
  std::string prepared;
  bool commits_jointly = false;
};
/// Some of an operator's state as it was at the barrier, which it has not `Passed` until all is sent.
struct Saved {
  TaskId task;
  StateBlock block;
};
struct Passed {
  TaskId task;
  Standing standing;
};
struct Ended {
  TaskId task;
  Standing standing;
};
struct OverMemoryLimit {
  /// That of the sender's process.
  uint64_t limit;
};
struct Committed {};
struct Failed {
  Error error;
};
struct Notice {
  std::string text;
};
/// How far a source reader's splits have come in event time.
struct SplitTimes {
  struct Laggard {
    std::string description;
    Millis watermark;
  };

  TaskId task;
  Millis furthest;
  /// The split that is furthest behind, if it has long been silent.
  std::optional<Laggard> laggard;
};
/// The task has been destroyed.
struct Gone {
  TaskId task;
  TaskMetrics metrics;
};
using Report = std::variant<Start, Tick, Stop, CheckpointNow, Saved, Passed, Ended, Committed,
                            OverMemoryLimit, Failed, Notice, SplitTimes, Gone>;

}  // namespace weir::actors
