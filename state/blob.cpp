#include "state/blob.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <new>
#include <utility>

#include "core/errors.hpp"

namespace weir {
namespace {

/// Allocators hand out four sizes to a doubling, and would round up to them unseen.
size_t rounded_up(size_t size) {
  const size_t step = std::max<size_t>(16, std::bit_floor(size) / 4);
  return (size + step - 1) / step * step;
}

}  // namespace

void Blob::drop_until(size_t front, size_t header_bytes) {
  if (front == size_) return clear();
  at<uint32_t>(0) = static_cast<uint32_t>(front);

  // Moving the rest only once it is the smaller part keeps the cost per item constant.
  const std::string_view rest = view().substr(front);
  constexpr size_t least_waste = 256;
  if (front < rest.size() + least_waste) return;
  std::memmove(data_ + header_bytes, rest.data(), rest.size());
  at<uint32_t>(0) = static_cast<uint32_t>(header_bytes);
  resize(header_bytes + rest.size());
  if (size_ + least_waste > capacity_ / 8) return;
  Blob smaller;
  smaller.resize(size_);
  std::copy_n(data_, size_, smaller.data_);
  swap(smaller);
}

void Blob::clear() {
  if (data_ == nullptr) return;
  ::operator delete(std::exchange(data_, nullptr), capacity_);
  size_ = 0;
  capacity_ = 0;
}

void Blob::grow(size_t size) {
  if (size > UINT32_MAX) throw input_error("the state of one key has grown past the limit of 4 GB");
  const size_t rounded = rounded_up(std::max(size, size_t{size_} * 5 / 4));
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
