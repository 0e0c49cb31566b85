#include "state/timer_queue.hpp"

namespace weir {

void TimerQueue::push(Millis time, uint32_t id) {
  const bool is_latest = !buckets_.empty() && buckets_.rbegin()->first == time;
  Bucket& bucket = is_latest ? buckets_.rbegin()->second : buckets_.try_emplace(buckets_.end(), time)->second;
  bucket.ids.push_back(id);
}

std::optional<Millis> TimerQueue::next_time() const {
  return buckets_.empty() ? std::nullopt : std::optional{buckets_.begin()->first};
}

uint32_t TimerQueue::pop() {
  Bucket& bucket = buckets_.begin()->second;
  const uint32_t id = bucket.ids[bucket.popped++];
  if (bucket.popped == bucket.ids.size()) buckets_.erase(buckets_.begin());
  return id;
}

}  // namespace weir
