#include "actors/flow/output_channel.hpp"

#include <algorithm>

namespace weir::actors {

// Credit takes milliseconds to come back from a busy node, which a channel with much of the rows must bridge.
OutputChannel::OutputChannel(Link receiver, Post& post, size_t fan_out)
    : receiver_{receiver},
      post_{&post},
      far_window_bytes_{window_bytes * std::clamp<size_t>(8 / fan_out, 1, 4)} {}

void OutputChannel::push(Element element) {
  if (closed_) return;
  if (backed_up() || !try_send(element)) waiting_.push_back(std::move(element));
}

void OutputChannel::grant(Credit credit) {
  bytes_on_way_ -= credit.bytes;
  --batches_on_way_;
  while (backed_up() && try_send(waiting_.front())) waiting_.pop_front();
}

void OutputChannel::close() {
  closed_ = true;
  waiting_.clear();
}

bool OutputChannel::try_send(Element& element) {
  if (const auto* changes = std::get_if<Changes>(&element)) {
    if (!has_credit_for(changes->cost)) return false;
    bytes_on_way_ += changes->cost;
    ++batches_on_way_;
  }
  post_->send_down(receiver_, std::move(element));
  return true;
}

// What a far receiver saves up must never stop the sender, so there the size of the next batch does not
// count.
bool OutputChannel::has_credit_for(size_t cost) const {
  if (is_far()) return bytes_on_way_ < far_window_bytes_;
  return batches_on_way_ < min_batches || bytes_on_way_ + cost <= window_bytes;
}

}  // namespace weir::actors
