#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>

#include "actors/flow/inputs.hpp"
#include "actors/hosts/host.hpp"
#include "checkpoints/undo_log.hpp"

namespace weir::actors {

/// Runs one partition of a sink, and its side of the two-phase commit.
class SinkHost final : public Host {
public:
  using Host::Host;
  using Host::receive;

  void receive(const Start& start);
  void receive(Tick tick) override;
  void receive(const Commit& commit);
  template <class Content>
  void receive(OnChannel<Content> message) {
    inputs_.push(message.slot, std::move(message.content));
  }

private:
  void advance() override;
  std::optional<Millis> next_step() const override;

  struct Prepared {
    BarrierId barrier;
    std::string description;
  };
  /// A tick that the host sends itself queues behind all waiting input. If it comes back with nothing
  /// written in between, the input has paused.
  enum class PauseProbe : uint8_t { none, sent, overtaken };

  /// `options` must outlive the result.
  SinkCheckpoints lend(const CheckpointOptions& options, const std::string& tag);
  void handle(const Inputs::Rows& rows);
  void handle(Progress progress);
  void handle(Barrier barrier);
  void handle(End end);
  Standing prepare(BarrierId barrier);
  /// For each call that may write: a process that has been given up for lost must not.
  SinkWriter& writer() const;
  void probe_for_pause();

  Inputs inputs_{plan().inputs, post()};
  std::optional<checkpoints::UndoLog> undo_log_;
  std::unique_ptr<SinkWriter> writer_;
  std::deque<Prepared> uncommitted_;
  BarrierId last_barrier_ = 0;
  uint64_t spills_ = 0;
  Millis watermark_ = start_of_time;
  PauseProbe probe_ = PauseProbe::none;
  /// From the start until the end or a stop.
  bool running_ = false;
};

}  // namespace weir::actors
