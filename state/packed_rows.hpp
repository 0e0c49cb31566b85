#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "weir/buffer.hpp"

namespace weir {

/// Byte strings laid end to end: rows on their way into state, or out of it.
class PackedRows {
public:
  size_t size() const { return offsets_.size() - 1; }
  bool empty() const { return size() == 0; }
  size_t bytes() const { return used_; }
  std::string_view operator[](size_t index) const {
    return {buffer_->data() + offsets_[index], offsets_[index + 1] - offsets_[index]};
  }

  /// Adds to the row that `end_row` will close.
  void append(std::string_view bytes) {
    if (used_ + bytes.size() > buffer_->size()) grow(used_ + bytes.size());
    used_ += bytes.copy(buffer_->data() + used_, bytes.size());
  }
  void end_row() { offsets_.push_back(used_); }

  /// Replaces the rows by uninitialised ones of these sizes, and sets `starts` to where each begins.
  void allocate(std::span<const size_t> sizes, std::vector<char*>& starts);
  /// Reuses the memory, unless columns still point into it.
  void clear();
  BufferPtr buffer() const { return buffer_; }

private:
  void grow(size_t size);

  std::shared_ptr<Buffer> buffer_ = std::make_shared<Buffer>(0);
  std::vector<size_t> offsets_{0};
  size_t used_ = 0;
};

}  // namespace weir
