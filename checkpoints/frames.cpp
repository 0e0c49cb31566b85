#include "checkpoints/frames.hpp"

#include <array>
#include <optional>

#include "core/bytes.hpp"
#include "core/hash.hpp"

namespace weir::checkpoints {
namespace {

struct FrameHeader {
  uint64_t size;
  Hash checksum;
};

/// Nothing unless the whole frame lies in the file.
std::optional<FrameHeader> read_header(const InputFile& file, uint64_t offset) {
  const uint64_t start = offset + sizeof(FrameHeader);
  if (start > file.status().size) return std::nullopt;
  std::array<char, sizeof(FrameHeader)> bytes{};
  file.read(offset, bytes);
  const auto header = load<FrameHeader>(bytes.data());
  return header.size <= file.status().size - start ? std::optional{header} : std::nullopt;
}

}  // namespace

std::string frame_header(std::string_view payload) {
  return std::string{bytes_of(FrameHeader{payload.size(), hash_bytes(payload)})};
}

bool read_frame(const InputFile& file, uint64_t& offset, std::string& payload) {
  const std::optional<FrameHeader> header = read_header(file, offset);
  if (!header) return false;
  payload.resize(header->size);
  file.read(offset + sizeof(FrameHeader), payload);
  if (hash_bytes(payload) != header->checksum) return false;
  offset += sizeof(FrameHeader) + header->size;
  return true;
}

bool precedes_sound_frame(const InputFile& file, uint64_t offset) {
  const std::optional<FrameHeader> header = read_header(file, offset);
  if (!header) return false;
  std::string payload;
  offset += sizeof(FrameHeader) + header->size;
  return read_frame(file, offset, payload);
}

}  // namespace weir::checkpoints
