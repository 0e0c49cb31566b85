#include "state/packed_rows.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>

namespace weir {

void PackedRows::clear() {
  // The next rows are likely to need about as much room as the last.
  if (buffer_.use_count() > 1) use(std::make_shared<Buffer>(used_ + (used_ / 8)));
  // Pairs with the release by which another thread dropped its columns.
  std::atomic_thread_fence(std::memory_order_acquire);
  offsets_.resize(1);
  used_ = 0;
}

void PackedRows::grow(size_t size) {
  auto larger = std::make_shared<Buffer>(std::max(size, buffer_->size() * 2));
  std::memcpy(larger->data(), buffer_->data(), used_);
  use(std::move(larger));
}

void PackedRows::use(std::shared_ptr<Buffer> buffer) {
  buffer_ = std::move(buffer);
  begin_ = buffer_->data();
  limit_ = begin_ + buffer_->size();
}

}  // namespace weir
