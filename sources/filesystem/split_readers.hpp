#pragma once

#include <algorithm>
#include <bit>
#include <memory>
#include <string>

#include "formats/pool.hpp"
#include "sources/filesystem/file_scan.hpp"
#include "weir/source.hpp"

/// The ways to read one file. Their chunks are decoded on any thread, and may outlive them.
namespace weir {

/// Smaller chunks cost more in messages than they gain by staying in the cache of one core.
inline constexpr size_t chunk_size = size_t{1} << 20U;
inline constexpr size_t largest_record = size_t{64} << 20U;

/// What the files of one source reader share.
struct FileReading {
  std::shared_ptr<const FileScan> scan;
  TaskContext context;
  Pool<Buffer> buffers{[] { return std::make_unique<Buffer>(chunk_size); }};

  /// Of at least `size` bytes.
  std::shared_ptr<Buffer> buffer_for(size_t size) const {
    return size <= chunk_size && size > chunk_size / 2 ? buffers.borrow() : std::make_shared<Buffer>(size);
  }
};

/// Cuts a local file into stretches of records, and leaves the reading to the cores that decode them. A
/// position is an offset.
std::unique_ptr<SplitReader> read_in_stretches(std::shared_ptr<const FileReading> reading,
                                               std::unique_ptr<InputFile> input, const Split& split);

/// Reads the bytes of a file in order, and counts its lines on the way. A position is an offset among the
/// decompressed and converted bytes, a colon, and the number of the line there.
std::unique_ptr<SplitReader> read_as_stream(std::shared_ptr<const FileReading> reading,
                                            std::unique_ptr<InputFile> input, const Split& split);

/// Reads a file of a bulk format. A position is a number of rows.
std::unique_ptr<SplitReader> read_row_groups(const FileReading& reading, std::unique_ptr<InputFile> input,
                                             const Split& split);

/// Opens the file at `address` with `Decoder::head_size` bytes, or with more if its header may be longer.
/// `first_bytes(size)` gives so many, or all of a smaller file.
std::shared_ptr<const FileDecoder> open_by_head(const Decoder& decoder, std::string_view address,
                                                const std::function<std::string_view(size_t)>& first_bytes);

/// The number before any colon; 0 for the start of a file.
uint64_t offset_of(const Split& split);
uint64_t count_lines(std::string_view text);

/// Short records take many times their bytes once they are decoded, so a chunk has only so many, by the head
/// of its file. The size is a power of two, which doubles to `largest_record`.
inline size_t chunk_size_for(std::string_view head) {
  constexpr size_t most_lines = size_t{1} << 16U;
  const size_t line_size = head.size() / std::max<size_t>(count_lines(head), 1);
  return std::clamp(std::bit_floor(line_size) * most_lines, most_lines, chunk_size);
}

std::string place_of_line(std::string_view file, uint64_t line);
Error shortened_file(std::string_view file);
Error overlong_record(std::string_view place);

}  // namespace weir
