#pragma once

#include <cstdint>
#include <string_view>

#include "core/bytes.hpp"
#include "state/blob.hpp"

namespace weir {

/// A view of a blob as byte strings that are added at the back and read or removed from the front. It does
/// less than `BlobQueue`, and spends a byte or two on an item, not eight. An empty list is an empty blob.
///
/// Every operation takes amortised constant time. A change invalidates readers and views.
class BlobList {
public:
  class Reader {
  public:
    Reader() = default;
    explicit operator bool() const { return next_ != end_; }

    std::string_view next() {
      size_t size = 0;
      uint8_t digit = more;
      for (unsigned shift = 0; digit >= more; shift += digit_bits) {
        digit = static_cast<uint8_t>(*next_++);
        size |= size_t{digit} % more << shift;
      }
      next_ += size;
      return {next_ - size, size};
    }

  private:
    friend BlobList;
    explicit Reader(std::string_view items) : next_{items.data()}, end_{items.data() + items.size()} {}

    const char* next_ = nullptr;
    const char* end_ = nullptr;
  };

  /// The room that a list takes besides its items, and that an item takes.
  static constexpr size_t header_bytes() { return sizeof(uint32_t); }
  static constexpr size_t room_for(size_t item_bytes) {
    size_t room = item_bytes + 1;
    for (; item_bytes >= more; item_bytes /= more) ++room;
    return room;
  }

  explicit BlobList(Blob& blob) : blob_{&blob} {}

  bool empty() const { return blob_->empty(); }
  Reader items() const { return empty() ? Reader{} : Reader{blob_->view().substr(blob_->at<uint32_t>(0))}; }
  std::string_view front() const { return items().next(); }

  /// Adds one item, which is given in two parts. Neither may lie in this blob.
  void push_back(std::string_view start, std::string_view rest) {
    if (empty()) blob_->append(bytes_of(uint32_t{header_bytes()}));
    size_t size = start.size() + rest.size();
    char* out = &blob_->at<char>(blob_->extend(room_for(size)));
    for (; size >= more; size /= more) *out++ = static_cast<char>(more + (size % more));
    *out++ = static_cast<char>(size);
    copy_bytes(copy_bytes(out, start), rest);
  }
  void pop_front() {
    const std::string_view item = front();
    blob_->drop_until(item.data() + item.size() - blob_->data(), header_bytes());
  }

private:
  /// An item follows its size, which has seven bits to a byte, low ones first. The eighth says `more`.
  static constexpr unsigned digit_bits = 7;
  static constexpr unsigned more = 1U << digit_bits;

  Blob* blob_;
};

}  // namespace weir
