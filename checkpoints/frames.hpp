#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "clients/files/file_system.hpp"

/// Checkpoints and undo logs are sequences of frames: a size, a checksum, and that many bytes.
namespace weir::checkpoints {

/// What goes before `payload` in its frame.
std::string frame_header(std::string_view payload);

/// To an `OutputFile`, a `Draft` or a string. Returns by how much it has grown.
template <class File>
uint64_t append_frame(File& file, std::string_view payload) {
  const std::string header = frame_header(payload);
  file.append(header);
  file.append(payload);
  return header.size() + payload.size();
}

/// Reads the frame at `offset`, and moves past it. False if it is cut short or fails its checksum.
bool read_frame(const InputFile& file, uint64_t& offset, std::string& payload);

/// Of a frame that cannot be read: whether a sound one follows it, so that it is damaged and not merely the
/// end of a write that was cut short.
bool precedes_sound_frame(const InputFile& file, uint64_t offset);

}  // namespace weir::checkpoints
