#pragma once

#include <array>
#include <memory>
#include <optional>

#include "actors/flow/inputs.hpp"
#include "actors/flow/outputs.hpp"
#include "actors/hosts/expiry.hpp"
#include "actors/hosts/host.hpp"

namespace weir::actors {

/// Runs one partition of an operator, pulling its output only while every receiver keeps up.
class OperatorHost final : public Host {
public:
  using Host::Host;
  using Host::receive;

  void receive(const Start& start);
  void receive(Written /*written*/) { --blocks_on_way_; }
  template <class Content>
  void receive(OnChannel<Content> message) {
    if constexpr (std::is_constructible_v<Feedback, Content>) {
      outputs_.receive(message);
    } else {
      inputs_.push(message.slot, std::move(message.content));
    }
  }

private:
  void advance() override;
  std::optional<Millis> next_step() const override;

  void resume(const checkpoints::NodeRecord& record, const checkpoints::Checkpoint& checkpoint);
  void save_state();
  bool drain();
  Output expire_state();
  void tell_input_watermarks();
  Output handle(Inputs::Rows rows);
  Output handle(Progress progress);
  Output handle(Barrier barrier);
  Output handle(End end);
  void abandon();
  void end();

  Inputs inputs_{plan().inputs, post()};
  Outputs outputs_{plan().outputs, job().options.max_rows, post(), meter()};
  std::unique_ptr<Operator> operator_;
  /// The rest of the response to the latest event. It may refer to the operator.
  Output response_;
  Millis watermark_ = start_of_time;
  std::array<Millis, 2> input_watermarks_{start_of_time, start_of_time};
  /// From the start until the end or a stop.
  bool running_ = false;
  std::optional<Expiry> expiry_;

  /// Set from a barrier until its snapshot has been sent.
  std::optional<Standing> saving_;
  int blocks_on_way_ = 0;
  /// An end that came after the barrier must be reported after it.
  bool end_unreported_ = false;
};

}  // namespace weir::actors
