#include "state/blob.hpp"

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

#include "core/errors.hpp"

namespace weir {

void Blob::clear() {
  if (data_ == nullptr) return;
  ::operator delete(std::exchange(data_, nullptr), capacity_);
  size_ = 0;
  capacity_ = 0;
}

void Blob::grow(size_t size) {
  if (size > UINT32_MAX) throw input_error("the state of one key has grown past the limit of 4 GB");
  constexpr size_t step = 16;
  const size_t rounded = (std::max(size, size_t{size_} * 3 / 2) + step - 1) / step * step;
  const auto capacity = static_cast<uint32_t>(std::min<size_t>(rounded, UINT32_MAX));
  auto* larger = static_cast<char*>(::operator new(capacity));
  if (size_ > 0) std::memcpy(larger, data_, size_);
  if (data_ != nullptr) ::operator delete(data_, capacity_);
  data_ = larger;
  capacity_ = capacity;
}

void Blob::swap(Blob& other) noexcept {
  std::swap(data_, other.data_);
  std::swap(size_, other.size_);
  std::swap(capacity_, other.capacity_);
}

}  // namespace weir
