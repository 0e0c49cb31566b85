#include "actors/flow/watermark_merger.hpp"

#include <algorithm>

namespace weir::actors {

WatermarkMerger::Lane WatermarkMerger::add_lane() {
  active_.emplace(start_of_time, lanes_.size());
  lanes_.push_back(start_of_time);
  return lanes_.size() - 1;
}

void WatermarkMerger::advance(Lane lane, Millis watermark) {
  unrank(lane);
  lanes_[lane] = std::max(lanes_[lane], watermark);
  active_.emplace(lanes_[lane], lane);
  merge();
}

void WatermarkMerger::set_idle(Lane lane) {
  unrank(lane);
  idle_.emplace(lanes_[lane], lane);
  merge();
}

void WatermarkMerger::end(Lane lane) {
  unrank(lane);
  merge();
}

Millis WatermarkMerger::ceiling_for(Lane lane) const {
  for (const auto& [watermark, other] : active_) {
    if (other != lane) return watermark;
  }
  return end_of_time;
}

std::optional<WatermarkMerger::Lane> WatermarkMerger::slowest() const {
  if (active_.empty()) return std::nullopt;
  return active_.begin()->second;
}

void WatermarkMerger::unrank(Lane lane) {
  active_.erase({lanes_[lane], lane});
  idle_.erase({lanes_[lane], lane});
}

void WatermarkMerger::merge() {
  if (!active_.empty()) {
    watermark_ = std::max(watermark_, active_.begin()->first);
  } else if (!idle_.empty()) {
    watermark_ = std::max(watermark_, idle_.rbegin()->first);
  }
}

}  // namespace weir::actors
