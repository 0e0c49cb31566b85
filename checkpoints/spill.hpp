#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "checkpoints/folder.hpp"

/// Output that a sink has prepared, and that is too large for a manifest. Each piece is a file of one frame,
/// which is kept as long as the checkpoint that it belongs to.
namespace weir::checkpoints {

/// `writer` must differ for each piece of the checkpoint `number`. Returns a name for `read_spilled`, once
/// the bytes would survive a power cut.
std::string spill(const CheckpointFolder& folder, const std::string& job, uint64_t number,
                  const std::string& writer, std::string_view bytes);

/// Throws if the piece is missing or damaged.
std::string read_spilled(const CheckpointFolder& folder, const std::string& job, std::string_view name);

}  // namespace weir::checkpoints
