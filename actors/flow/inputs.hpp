#pragma once

#include <deque>
#include <optional>
#include <variant>
#include <vector>

#include "actors/flow/watermark_merger.hpp"
#include "actors/job_plan.hpp"

namespace weir::actors {

/// Turns the channels into a task into one stream: it merges their watermarks and aligns their barriers.
class Inputs {
public:
  struct Rows {
    Port port;
    /// Its marks hold the watermark of all channels together.
    Batch batch;
  };
  using Event = std::variant<Rows, Progress, Barrier, End>;

  Inputs(const std::vector<InputChannel>& channels, Post& post);

  void push(Slot slot, Element element);
  /// Asking says that the last event has been dealt with, and so returns its credit.
  std::optional<Event> next();
  /// Tells the senders to send no more. `End` is the next event.
  void close();
  /// The least watermark of the channels into a port that have not ended, idle or not.
  Millis slowest_on(Port port) const;

private:
  enum class Status : uint8_t { flowing, at_barrier, ended };
  struct Channel {
    InputChannel plan;
    Status status = Status::flowing;
    size_t saved_credit = 0;
  };
  using Arrival = OnChannel<Element>;

  std::optional<Event> due_control_event();
  std::optional<Rows> apply(Arrival arrival);
  void return_credit(Channel& channel, Credit credit);
  void pause(Slot slot, Status status);
  Barrier release_barrier();
  Batch with_merged_marks(Slot slot, Batch batch) const;

  Post& post_;
  std::vector<Channel> channels_;
  size_t flowing_;
  std::deque<Arrival> arrivals_;
  /// What came after the barrier on channels that wait for the others.
  std::deque<Arrival> held_;
  std::optional<Barrier> aligning_;
  WatermarkMerger watermarks_;
  Progress announced_;
  std::optional<OnChannel<Credit>> owed_;
  bool ended_ = false;
};

}  // namespace weir::actors
