#include "actors/flow/output_channel.hpp"

namespace weir::actors {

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
    if (batches_on_way_ >= min_batches && bytes_on_way_ + changes->cost > window_bytes) return false;
    bytes_on_way_ += changes->cost;
    ++batches_on_way_;
  }
  post_->send_down(receiver_, std::move(element));
  return true;
}

}  // namespace weir::actors
