#pragma once

#include <cstdint>
#include <string_view>

#include "formats/avro/schema.hpp"
#include "weir/error.hpp"

namespace weir::avro {

/// Takes the values of Avro's binary encoding off the front of some bytes, and throws if those run out.
class Input {
public:
  explicit Input(std::string_view bytes) : rest_{bytes} {}

  std::string_view rest() const { return rest_; }

  std::string_view take(size_t size) {
    if (size > rest_.size()) [[unlikely]]
      fail("ends too soon");
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  /// An `int` or a `long`: zigzag, in groups of seven bits.
  int64_t number() {
    uint64_t bits = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const uint64_t byte = static_cast<unsigned char>(take(1).front());
      bits |= (byte & 0x7FU) << shift;
      if (byte < 0x80U) return static_cast<int64_t>((bits >> 1U) ^ -(bits & 1U));
    }
    fail("has a number that is too long");
  }

  /// Which of so many branches or symbols.
  size_t index_below(size_t count) {
    const auto index = static_cast<size_t>(number());
    if (index >= count) [[unlikely]]
      fail("picks a branch or a symbol that its schema lacks");
    return index;
  }

  std::string_view bytes() { return take(number()); }
  /// Of a `string`, `bytes` or `fixed`.
  std::string_view bytes_of(const Node& node) {
    return node.kind == Kind::fixed ? take(node.fixed_size) : bytes();
  }

  /// How many items the next block of an array or a map has; 0 ends it.
  size_t block_size();
  void skip(const Node& node);

private:
  [[noreturn]] static void fail(std::string_view complaint);

  std::string_view rest_;
};

}  // namespace weir::avro
