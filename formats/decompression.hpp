#pragma once

#include <string_view>

#include "formats/byte_stream.hpp"

namespace weir {

/// Whether a file's suffix says that it is compressed in a way that can be read.
bool is_compressed(std::string_view name);

/// What the compressed file of that name holds. The stream throws if the file is damaged or cut short.
ByteStream decompressed(std::string_view name, ByteStream file);

}  // namespace weir
