#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "core/short_bytes.hpp"
#include "weir/buffer.hpp"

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
    if (count > bytes_.size() - Buffer::padding - size_) grow(count);
    size_ += count;
    return &bytes_[size_ - count];
  }
  void append(std::string_view text) { copy_bytes(extend(text.size()), text); }
  /// For text that is padded as that of a column is. No branch depends on the size of most.
  void append_from_column(std::string_view text) {
    using Block = std::array<char, Buffer::padding>;
    char* const to = extend(text.size());
    store(to, load<Block>(text.data()));
    if (text.size() > sizeof(Block)) copy_bytes(to + sizeof(Block), text.substr(sizeof(Block)));
  }
  void append(char byte) { *extend(1) = byte; }
  void repeat(std::string_view text, size_t times);

private:
  void grow(size_t count);

  /// Ends with padding.
  std::string bytes_ = std::string(Buffer::padding, '\0');
  size_t size_ = 0;
};

}  // namespace weir
