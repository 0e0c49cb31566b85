#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

/// A connection carries frames: a 32-bit size, a byte for the kind, and that many bytes.
namespace weir::network {

struct Frame {
  enum class Kind : uint8_t { greeting = 'W', message = 'M', ping = '?', pong = '!' };

  static constexpr size_t header_size = sizeof(uint32_t) + sizeof(Kind);
  static constexpr size_t largest = size_t{1} << 30U;

  Kind kind;
  std::string_view content;
};

/// Throws if the content is too long.
void append_frame(std::vector<char>& bytes, Frame frame);

/// The size of the frame that `bytes` start with, as its header claims; that of a header, until it is whole.
size_t claimed_size(std::string_view bytes);

/// Takes a frame off the front of `bytes`, if all of it is there.
std::optional<Frame> take_frame(std::string_view& bytes);

}  // namespace weir::network
