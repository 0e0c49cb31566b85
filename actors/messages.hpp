#pragma once

#include <array>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "weir/batch.hpp"
#include "weir/error.hpp"
#include "weir/source.hpp"

/// Everything that the actors of a job say to each other.
namespace weir::actors {

/// One partition of one node, counted through the whole job.
using TaskId = size_t;
/// A channel's index among the inputs, or among the outputs, of one task.
using Slot = size_t;
/// Counts from 1.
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
struct Start {};
/// Asks for nothing but another look at the clock and at what is left to do.
struct Tick {};
/// From `TaskContext::wake`.
struct Wake {};
/// Overtakes other messages.
struct Shutdown {};
struct Splits {
  std::vector<Split> splits;
  bool more_may_follow = false;
};
struct Decoded {
  uint64_t ticket;
  std::variant<Batch, Error> result;
};
/// Every task has passed this barrier, or ended before it.
struct Commit {
  BarrierId barrier;
};
using Instruction = std::variant<Start, Tick, Wake, Shutdown, Splits, Barrier, Commit>;

// To the coordinator.

struct Stop {};
struct Passed {
  TaskId task;
};
struct Ended {
  TaskId task;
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
inline constexpr size_t drop_reason_count = static_cast<size_t>(DropReason::null_in_not_null_column) + 1;
/// The task has been destroyed.
struct Gone {
  TaskId task;
  std::array<uint64_t, drop_reason_count> dropped;
};
using Report = std::variant<Start, Tick, Stop, Passed, Ended, Committed, Failed, Notice, SplitTimes, Gone>;

}  // namespace weir::actors
