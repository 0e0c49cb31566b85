#include "state/packed_rows.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <numeric>

namespace weir {

void PackedRows::allocate(std::span<const size_t> sizes, std::vector<char*>& starts) {
  clear();
  offsets_.resize(sizes.size() + 1);
  std::partial_sum(sizes.begin(), sizes.end(), offsets_.begin() + 1);
  if (offsets_.back() > buffer_->size()) grow(offsets_.back());
  used_ = offsets_.back();
  starts.resize(sizes.size());
  for (size_t i = 0; i < sizes.size(); ++i) starts[i] = buffer_->data() + offsets_[i];
}

void PackedRows::clear() {
  // The next rows are likely to need about as much room as the last.
  if (buffer_.use_count() > 1) buffer_ = std::make_shared<Buffer>(used_ + (used_ / 8));
  // Pairs with the release by which another thread dropped its columns.
  std::atomic_thread_fence(std::memory_order_acquire);
  offsets_.resize(1);
  used_ = 0;
}

void PackedRows::grow(size_t size) {
  auto larger = std::make_shared<Buffer>(std::max(size, buffer_->size() * 2));
  std::memcpy(larger->data(), buffer_->data(), used_);
  buffer_ = std::move(larger);
}

}  // namespace weir
