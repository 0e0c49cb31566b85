#pragma once

#include <cstdint>
#include <string_view>

#include "core/bytes.hpp"
#include "state/blob.hpp"

namespace weir {

/// A view of a blob as a double-ended queue of byte strings. An empty queue is an empty blob.
///
/// Every operation takes amortised constant time. A change invalidates iterators and views.
class BlobQueue {
public:
  class Iterator {
  public:
    explicit Iterator(char* item) : item_{item} {}
    std::string_view operator*() const { return {data(), load<Size>(item_)}; }
    /// The item's bytes, to change in place. They are not aligned.
    char* data() const { return item_ + sizeof(Size); }
    Iterator& operator++() {
      item_ += load<Size>(item_) + framing;
      return *this;
    }
    Iterator& operator--() {
      item_ -= load<Size>(item_ - sizeof(Size)) + framing;
      return *this;
    }
    friend bool operator==(Iterator, Iterator) = default;

  private:
    char* item_;
  };

  /// The room that an item takes.
  static constexpr size_t room_for(size_t item_bytes) { return item_bytes + framing; }

  /// Whether stored bytes are a queue that can be walked forwards.
  static bool is_sound(std::string_view bytes);

  explicit BlobQueue(Blob& blob) : blob_{&blob} {}

  bool empty() const { return blob_->empty(); }
  size_t size() const { return empty() ? 0 : header().size; }
  Iterator begin() const { return Iterator{blob_->data() + (empty() ? 0 : header().front)}; }
  Iterator end() const { return Iterator{blob_->data() + blob_->size()}; }
  std::string_view front() const { return *begin(); }
  std::string_view back() const { return *--end(); }

  /// Adds one item, which is given in parts. None may lie in this blob.
  template <class... Parts>
  void push_back(const Parts&... parts) {
    const size_t size = (std::string_view{parts}.size() + ...);
    const bool was_empty = empty();
    blob_->extend((was_empty ? sizeof(Header) : 0) + room_for(size));
    if (was_empty) header() = {.front = sizeof(Header), .size = 0};
    ++header().size;

    char* out = blob_->data() + blob_->size() - sizeof(Size) - size;
    store(out - sizeof(Size), static_cast<Size>(size));
    ((out = copy_bytes(out, parts)), ...);
    store(out, static_cast<Size>(size));
  }
  /// Makes room for so many more items, with so many bytes between them.
  void reserve(size_t items, size_t bytes);
  void pop_front();
  void pop_back();

private:
  /// Stands before and after each item.
  using Size = uint32_t;
  static constexpr size_t framing = 2 * sizeof(Size);

  struct Header {
    uint32_t front;
    uint32_t size;
  };

  Header& header() const { return blob_->at<Header>(0); }

  Blob* blob_;
};

}  // namespace weir
