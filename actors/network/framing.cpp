#include "actors/network/framing.hpp"

#include <array>

#include "core/bytes.hpp"
#include "core/errors.hpp"

namespace weir::network {

void append_frame(std::vector<char>& bytes, Frame frame) {
  if (frame.content.size() > Frame::largest)
    throw input_error("a message between nodes is larger than the limit of {} MiB", Frame::largest >> 20U);
  std::array<char, Frame::header_size> header{};
  store(header.data(), static_cast<uint32_t>(frame.content.size()));
  store(&header.back(), frame.kind);
  bytes.insert(bytes.end(), header.begin(), header.end());
  bytes.insert(bytes.end(), frame.content.begin(), frame.content.end());
}

size_t claimed_size(std::string_view bytes) {
  return Frame::header_size + (bytes.size() < Frame::header_size ? 0 : load<uint32_t>(bytes.data()));
}

std::optional<Frame> take_frame(std::string_view& bytes) {
  const size_t size = claimed_size(bytes);
  if (size > bytes.size()) return std::nullopt;
  const Frame frame{load<Frame::Kind>(&bytes[sizeof(uint32_t)]),
                    bytes.substr(Frame::header_size, size - Frame::header_size)};
  bytes.remove_prefix(size);
  return frame;
}

}  // namespace weir::network
