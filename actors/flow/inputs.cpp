#include "actors/flow/inputs.hpp"

#include <algorithm>

#include "actors/flow/output_channel.hpp"

namespace weir::actors {

Inputs::Inputs(const std::vector<InputChannel>& channels, Post& post)
    : post_{post}, flowing_{channels.size()} {
  for (const InputChannel& channel : channels) {
    channels_.push_back({channel});
    watermarks_.add_lane();
  }
}

void Inputs::push(Slot slot, Element element) {
  if (channels_[slot].status != Status::ended) arrivals_.push_back({slot, std::move(element)});
}

std::optional<Inputs::Event> Inputs::next() {
  if (const auto owed = std::exchange(owed_, std::nullopt))
    return_credit(channels_[owed->slot], owed->content);
  while (!ended_) {
    if (std::optional<Event> event = due_control_event()) return event;
    if (arrivals_.empty()) break;
    std::optional<Rows> rows = apply(std::move(arrivals_.front()));
    arrivals_.pop_front();
    if (rows) return std::move(*rows);
  }
  return std::nullopt;
}

void Inputs::close() {
  for (Channel& channel : channels_) {
    if (channel.status != Status::ended) post_.send_up(channel.plan.sender, Unwanted{});
    channel.status = Status::ended;
  }
  flowing_ = 0;
  arrivals_.clear();
  held_.clear();
  aligning_.reset();
  announced_ = watermarks_.merged();
}

Millis Inputs::slowest_on(Port port) const {
  Millis slowest = end_of_time;
  for (Slot slot = 0; slot < channels_.size(); ++slot) {
    if (channels_[slot].plan.port == port && channels_[slot].status != Status::ended)
      slowest = std::min(slowest, watermarks_.watermark_of(slot));
  }
  return slowest;
}

std::optional<Inputs::Event> Inputs::due_control_event() {
  if (announced_ != watermarks_.merged()) {
    announced_ = watermarks_.merged();
    return announced_;
  }
  if (flowing_ > 0) return std::nullopt;
  if (aligning_) return release_barrier();
  ended_ = true;
  return End{};
}

std::optional<Inputs::Rows> Inputs::apply(Arrival arrival) {
  const Slot slot = arrival.slot;
  if (channels_[slot].status == Status::at_barrier) {
    held_.push_back(std::move(arrival));
  } else if (auto* changes = std::get_if<Changes>(&arrival.content)) {
    owed_ = {slot, Credit{changes->cost}};
    return Rows{channels_[slot].plan.port, with_merged_marks(slot, std::move(changes->batch))};
  } else if (const auto* watermark = std::get_if<Watermark>(&arrival.content)) {
    watermarks_.advance(slot, watermark->time);
  } else if (std::holds_alternative<Idle>(arrival.content)) {
    watermarks_.set_idle(slot);
  } else if (const auto* barrier = std::get_if<Barrier>(&arrival.content)) {
    aligning_ = *barrier;
    pause(slot, Status::at_barrier);
  } else {
    watermarks_.end(slot);
    pause(slot, Status::ended);
  }
  return std::nullopt;
}

void Inputs::return_credit(Channel& channel, Credit credit) {
  const Link sender = channel.plan.sender;
  channel.saved_credit += credit.bytes;
  if (post_.is_far(sender.task) && channel.saved_credit < OutputChannel::least_far_credit) return;
  post_.send_up(sender, Credit{std::exchange(channel.saved_credit, 0)});
}

void Inputs::pause(Slot slot, Status status) {
  channels_[slot].status = status;
  --flowing_;
}

Barrier Inputs::release_barrier() {
  for (Channel& channel : channels_) {
    if (channel.status != Status::at_barrier) continue;
    channel.status = Status::flowing;
    ++flowing_;
  }
  std::ranges::move(arrivals_, std::back_inserter(held_));
  arrivals_ = std::exchange(held_, {});
  return *std::exchange(aligning_, std::nullopt);
}

Batch Inputs::with_merged_marks(Slot slot, Batch batch) const {
  const Millis ceiling = watermarks_.ceiling_for(slot);
  if (batch.marks().empty() || batch.marks().back().watermark <= ceiling) return batch;

  std::vector<WatermarkMark> marks;
  Millis reached = announced_.watermark;
  for (const WatermarkMark& mark : batch.marks()) {
    const Millis merged = std::min(mark.watermark, ceiling);
    if (merged <= reached) continue;
    marks.push_back({mark.row, merged});
    reached = merged;
  }
  return batch.with_marks(std::move(marks));
}

}  // namespace weir::actors
