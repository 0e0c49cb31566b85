#include "checkpoints/frames.hpp"

#include <array>

#include "core/bytes.hpp"
#include "core/hash.hpp"

namespace weir::checkpoints {
namespace {

struct FrameHeader {
  uint64_t size;
  Hash checksum;
};

}  // namespace

uint64_t append_frame(OutputFile& file, std::string_view payload) {
  file.append(bytes_of(FrameHeader{payload.size(), hash_bytes(payload)}));
  file.append(payload);
  return sizeof(FrameHeader) + payload.size();
}

bool read_frame(const InputFile& file, uint64_t& offset, std::string& payload) {
  const uint64_t start = offset + sizeof(FrameHeader);
  if (start > file.status().size) return false;
  std::array<char, sizeof(FrameHeader)> bytes{};
  file.read(offset, bytes);
  const auto header = load<FrameHeader>(bytes.data());
  if (header.size > file.status().size - start) return false;
  payload.resize(header.size);
  file.read(start, payload);
  if (hash_bytes(payload) != header.checksum) return false;
  offset = start + header.size;
  return true;
}

}  // namespace weir::checkpoints
