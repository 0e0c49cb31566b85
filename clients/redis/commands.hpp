#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/bytes.hpp"

namespace weir::redis {

/// Commands as they are sent.
class Commands {
public:
  /// The words may hold any bytes.
  void add(std::span<const std::string_view> words) {
    add_line('*' + std::to_string(words.size()));
    for (const std::string_view word : words) {
      add_line('$' + std::to_string(word.size()));
      add_line(word);
    }
    ++size_;
  }
  void add(std::initializer_list<std::string_view> words) { add(std::span{words}); }

  size_t size() const { return size_; }
  std::string_view bytes() const { return bytes_; }

  std::string saved() const { return std::string{bytes_of(size_)} + bytes_; }
  void add_saved(std::string_view saved) {
    size_ += load<uint64_t>(saved.data());
    bytes_ += saved.substr(sizeof size_);
  }

private:
  void add_line(std::string_view text) { bytes_.append(text).append("\r\n"); }

  std::string bytes_;
  uint64_t size_ = 0;
};

}  // namespace weir::redis
