#include "state/timer_queue.hpp"

namespace weir {

void TimerQueue::push(Millis time, uint32_t id) {
  if (in_order_.empty() || time > in_order_.back().time) in_order_.push_back({time, 0});
  if (time < in_order_.back().time) return stragglers_[time].ids.push_back(id);
  ++in_order_.back().size;
  ids_in_order_.push_back(id);
}

std::optional<uint32_t> TimerQueue::peek(size_t others) const {
  if (!is_straggler_next())
    return others < ids_in_order_.size() ? std::optional{ids_in_order_[others]} : std::nullopt;
  for (const auto& [time, bucket] : stragglers_) {
    if (bucket.popped + others < bucket.ids.size()) return bucket.ids[bucket.popped + others];
    others -= bucket.ids.size() - bucket.popped;
  }
  return std::nullopt;
}

uint32_t TimerQueue::pop() {
  if (is_straggler_next()) {
    Bucket& bucket = stragglers_.begin()->second;
    const uint32_t id = bucket.ids[bucket.popped++];
    if (bucket.popped == bucket.ids.size()) stragglers_.erase(stragglers_.begin());
    return id;
  }
  const uint32_t id = ids_in_order_.front();
  ids_in_order_.pop_front();
  if (--in_order_.front().size == 0) in_order_.pop_front();
  return id;
}

}  // namespace weir
