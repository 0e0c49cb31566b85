#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "core/prefetch.hpp"
#include "core/short_bytes.hpp"

namespace weir {

/// Growable bytes: the part of a key's state that varies in size. All zeros is a valid, empty blob.
///
/// The contents must hold offsets, never addresses, so that state can be moved and stored as plain
/// bytes. `BlobList`, `BlobQueue`, `BlobMap` and `BlobSortedMap` are collections laid out that way.
class Blob {
public:
  Blob() = default;
  Blob(Blob&& other) noexcept { swap(other); }
  Blob& operator=(Blob&& other) noexcept {
    swap(other);
    return *this;
  }
  Blob(const Blob&) = delete;
  Blob& operator=(const Blob&) = delete;
  ~Blob() { clear(); }

  /// Aligned for any value. Valid until the blob grows.
  char* data() { return data_; }
  const char* data() const { return data_; }
  size_t size() const { return size_; }
  size_t capacity() const { return capacity_; }
  bool empty() const { return size_ == 0; }
  std::string_view view() const { return {data_, size_}; }

  template <class T>
  T& at(size_t offset) {
    return *reinterpret_cast<T*>(data_ + offset);
  }
  template <class T>
  const T& at(size_t offset) const {
    return *reinterpret_cast<const T*>(data_ + offset);
  }

  /// New bytes are uninitialised. Throws past 4 GB.
  void resize(size_t size) {
    if (size > capacity_) grow(size);
    size_ = static_cast<uint32_t>(size);
  }
  /// Adds `bytes` uninitialised bytes, and returns their offset.
  uint32_t extend(size_t bytes) {
    const uint32_t offset = size_;
    resize(offset + bytes);
    return offset;
  }
  /// `bytes` must not lie in this blob.
  void append(std::string_view bytes) {
    const uint32_t offset = extend(bytes.size());
    copy_bytes(data_ + offset, bytes);
  }
  void assign(std::string_view bytes) {
    size_ = 0;
    append(bytes);
  }
  /// Makes room for `bytes` more.
  void reserve_more(size_t bytes) {
    if (size_ + bytes > capacity_) grow(size_ + bytes);
  }
  /// For a collection whose header starts with the offset of its first item: drops the items before `front`.
  void drop_until(size_t front, size_t header_bytes);
  /// Starts to load the first kilobytes.
  void prefetch() const { prefetch_start(data_, size_); }
  /// Gives the memory back.
  void clear();

private:
  void grow(size_t size);
  void swap(Blob& other) noexcept;

  char* data_ = nullptr;
  uint32_t size_ = 0;
  uint32_t capacity_ = 0;
};

}  // namespace weir
