#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "clients/files/file_system.hpp"

/// Checkpoints and undo logs are sequences of frames: a size, a checksum, and that many bytes.
namespace weir::checkpoints {

/// Returns by how much the file has grown.
uint64_t append_frame(OutputFile& file, std::string_view payload);

/// Reads the frame at `offset`, and moves past it. False if it is cut short or fails its checksum.
bool read_frame(const InputFile& file, uint64_t& offset, std::string& payload);

/// Of a frame that cannot be read: whether a sound one follows it, so that it is damaged and not merely the
/// end of a write that was cut short.
bool precedes_sound_frame(const InputFile& file, uint64_t offset);

}  // namespace weir::checkpoints
