#pragma once

#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>

namespace weir {

/// Where a function builds one result after another. Appending is inline, and bounded, so that no nesting of
/// REPEAT, REPLACE and `||` can ask for more memory than a value may have.
class TextBuffer {
public:
  static constexpr size_t max_bytes = size_t{64} << 20;

  /// Throws if a value may not have so many bytes.
  static void check_size(size_t bytes);

  std::string_view view() const { return {bytes_.data(), size_}; }
  void clear() { size_ = 0; }
  void drop_last(size_t count) { size_ -= count; }

  /// `count` more bytes, for the caller to fill.
  char* extend(size_t count) {
    if (count > bytes_.size() - size_) grow(count);
    size_ += count;
    return &bytes_[size_ - count];
  }
  void append(std::string_view text) {
    if (!text.empty()) std::memcpy(extend(text.size()), text.data(), text.size());
  }
  void append(char byte) { *extend(1) = byte; }
  void repeat(std::string_view text, size_t times);

private:
  void grow(size_t count);

  std::string bytes_;
  size_t size_ = 0;
};

}  // namespace weir
