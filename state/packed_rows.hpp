#pragma once

#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "core/short_bytes.hpp"
#include "weir/buffer.hpp"

namespace weir {

/// Byte strings laid end to end: rows on their way into state, or out of it.
class PackedRows {
public:
  size_t size() const { return offsets_.size() - 1; }
  bool empty() const { return size() == 0; }
  size_t bytes() const { return used_; }
  std::string_view operator[](size_t index) const {
    return {begin_ + offsets_[index], offsets_[index + 1] - offsets_[index]};
  }

  /// Adds to the row that `end_row` will close.
  void append(std::string_view bytes) { copy_bytes(extend(bytes.size()), bytes); }
  /// The same with bytes for the caller to write.
  char* extend(size_t bytes) {
    char* const out = room_at(begin_ + used_, bytes);
    used_ += bytes;
    return out;
  }
  void end_row() { offsets_.push_back(used_); }

  /// Replaces the rows. `write(index, out)` writes one, for which it has `room` bytes, and gives its end.
  template <class Write>
  void fill(size_t count, size_t room, const Write& write) {
    clear();
    offsets_.resize(count + 1);
    size_t* const ends = offsets_.data() + 1;
    char* out = begin_;
    for (size_t index = 0; index < count; ++index) {
      out = write(index, room_at(out, room));
      ends[index] = out - begin_;
    }
    used_ = out - begin_;
  }
  /// While filling: makes room for so many bytes from `out` on, and says where that is now.
  char* room_at(char* out, size_t bytes) {
    if (std::cmp_greater_equal(limit_ - out, bytes)) [[likely]]
      return out;
    used_ = out - begin_;
    grow(used_ + bytes);
    return begin_ + used_;
  }

  /// Reuses the memory, unless columns still point into it.
  void clear();
  BufferPtr buffer() const { return buffer_; }

private:
  void grow(size_t size);
  void use(std::shared_ptr<Buffer> buffer);

  std::shared_ptr<Buffer> buffer_ = std::make_shared<Buffer>(0);
  char* begin_ = buffer_->data();
  char* limit_ = begin_;
  std::vector<size_t> offsets_{0};
  size_t used_ = 0;
};

}  // namespace weir
