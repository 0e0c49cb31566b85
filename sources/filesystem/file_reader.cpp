#include "sources/filesystem/file_reader.hpp"

#include <algorithm>
#include <array>

#include "core/errors.hpp"
#include "core/number_text.hpp"
#include "formats/pool.hpp"

namespace weir {
namespace {

/// A chunk, and all that is made of it, should stay in the cache of one core.
constexpr size_t chunk_size = size_t{512} << 10U;
constexpr size_t largest_record = size_t{64} << 20U;

/// What the chunks of one file share. They are decoded on any thread, and may outlive their reader.
class OpenFile {
public:
  OpenFile(const FileScan& scan, const std::string& path, Pool<Buffer> buffers, const TaskContext& context)
      : file_{scan.files().open(path)}, buffers_{std::move(buffers)}, count_dropped_{context.count_dropped} {
    try {
      const size_t head_size = std::min<uint64_t>(size(), Decoder::head_size);
      decoder_ = scan.decoder().open_file({read(0, head_size)->data(), head_size});
      constants_ = scan.constants_of(file_->status());
    } catch (Error& error) {
      throw std::move(error).within(path);
    }
  }

  uint64_t size() const { return file_->status().size; }
  const FileDecoder& decoder() const { return *decoder_; }

  BufferPtr read(uint64_t offset, size_t size) const {
    const bool suits_pool = size <= chunk_size && size > chunk_size / 2;
    std::shared_ptr<Buffer> buffer = suits_pool ? buffers_.borrow() : std::make_shared<Buffer>(size);
    file_->read(offset, {buffer->data(), size});
    std::fill_n(buffer->data() + size, Buffer::padding, '\0');
    return buffer;
  }

  /// `bytes` are read now if they are null.
  Batch decode(uint64_t offset, size_t size, BufferPtr bytes) const {
    if (bytes == nullptr) bytes = read(offset, size);
    const auto place_in_chunk = [&](size_t record) { return place_of(offset + record); };
    return FileScan::complete(
        decoder_->decode({bytes->data(), size}, {bytes, place_in_chunk, count_dropped_}), constants_);
  }

  /// Counts the lines up to `offset`, so it is only for errors.
  std::string place_of(uint64_t offset) const {
    uint64_t line = 1;
    for (uint64_t at = 0; at < offset; at += chunk_size) {
      const size_t size = std::min<uint64_t>(chunk_size, offset - at);
      const BufferPtr bytes = read(at, size);
      line += std::count(bytes->data(), bytes->data() + size, '\n');
    }
    return fmt::format("{}, line {}", file_->status().path, line);
  }

private:
  std::unique_ptr<InputFile> file_;
  Pool<Buffer> buffers_;
  std::function<void(DropReason, uint64_t)> count_dropped_;
  std::shared_ptr<const FileDecoder> decoder_;
  FileScan::Constants constants_;
};

class FileSplitReader final : public SplitReader {
public:
  FileSplitReader(std::shared_ptr<const OpenFile> file, const Split& split)
      : file_{std::move(file)},
        offset_{parse_integer(split.position).value_or(0) +
                (split.position.empty() ? file_->decoder().preamble_size() : 0)} {
    if (offset_ > file_->size())
      throw input_error("`{}` is shorter than it was when it was last read", split.name);
  }

  std::optional<Chunk> fetch() override {
    auto [size, bytes] = next_stretch();
    Chunk chunk{.position = std::to_string(offset_ + size), .ends_split = offset_ + size == file_->size()};
    if (size > 0) chunk.decode = std::bind_front(&OpenFile::decode, file_, offset_, size, std::move(bytes));
    offset_ += size;
    return chunk;
  }

private:
  struct Stretch {
    size_t size;
    /// Null if the end was found without reading it all. It is then read by the core that decodes it.
    BufferPtr bytes = nullptr;
  };

  Stretch next_stretch() const {
    const uint64_t left = file_->size() - offset_;
    if (left > chunk_size && file_->decoder().cuts_at_any_line()) {
      constexpr size_t tail_size = 4096;
      const BufferPtr tail = file_->read(offset_ + chunk_size - tail_size, tail_size);
      const size_t line_feed = std::string_view{tail->data(), tail_size}.rfind('\n');
      if (line_feed != std::string_view::npos) return {chunk_size - tail_size + line_feed + 1};
    }
    for (size_t size = chunk_size; size <= largest_record; size *= 2) {
      if (left <= size) return {left};
      BufferPtr bytes = file_->read(offset_, size);
      if (const size_t whole = file_->decoder().whole_records({bytes->data(), size}))
        return {whole, std::move(bytes)};
    }
    throw input_error("the record is longer than the limit of {} MB", largest_record >> 20U)
        .hint("is a quote or a bracket left open?")
        .within(file_->place_of(offset_));
  }

  std::shared_ptr<const OpenFile> file_;
  uint64_t offset_;
};

class FileReader final : public SourceReader {
public:
  FileReader(std::shared_ptr<const FileScan> scan, TaskContext context)
      : scan_{std::move(scan)}, context_{std::move(context)} {}

  std::unique_ptr<SplitReader> open(const Split& split) override {
    return std::make_unique<FileSplitReader>(
        std::make_shared<OpenFile>(*scan_, split.name, buffers_, context_), split);
  }

private:
  std::shared_ptr<const FileScan> scan_;
  TaskContext context_;
  Pool<Buffer> buffers_{[] { return std::make_unique<Buffer>(chunk_size); }};
};

}  // namespace

std::unique_ptr<SourceReader> make_file_reader(std::shared_ptr<const FileScan> scan,
                                               const TaskContext& context) {
  return std::make_unique<FileReader>(std::move(scan), context);
}

}  // namespace weir
