#include <algorithm>

#include "sources/filesystem/split_readers.hpp"

namespace weir {
namespace {

/// What the chunks of one file share.
class OpenFile {
public:
  OpenFile(std::shared_ptr<const FileReading> reading, std::unique_ptr<InputFile> file)
      : reading_{std::move(reading)}, file_{std::move(file)} {
    BufferPtr head;
    decoder_ = open_by_head(reading_->scan->decoder(), file_->status().path, [&](size_t wanted) {
      const size_t count = std::min<uint64_t>(size(), wanted);
      head = read(0, count);
      const std::string_view text{head->data(), count};
      usual_size_ = chunk_size_for(text);
      return text;
    });
    try {
      constants_ = reading_->scan->constants_of(file_->status());
    } catch (Error& error) {
      throw std::move(error).within(file_->status().path);
    }
  }

  uint64_t size() const { return file_->status().size; }
  /// Of a chunk.
  size_t usual_size() const { return usual_size_; }
  const FileDecoder& decoder() const { return *decoder_; }

  BufferPtr read(uint64_t offset, size_t size) const {
    std::shared_ptr<Buffer> buffer = reading_->buffer_for(size);
    file_->read(offset, {buffer->data(), size});
    std::fill_n(buffer->data() + size, Buffer::padding, '\0');
    return buffer;
  }

  /// `bytes` are read now if they are null.
  Batch decode(uint64_t offset, size_t size, BufferPtr bytes) const {
    if (bytes == nullptr) bytes = read(offset, size);
    const auto place_in_chunk = [&](size_t record) { return place_of(offset + record); };
    const DecodeInput input{.buffer = bytes,
                            .place_of = place_in_chunk,
                            .count_dropped = reading_->context.count_dropped,
                            .ends_file = offset + size == file_->status().size};
    return FileScan::complete(decoder_->decode({bytes->data(), size}, input), constants_);
  }

  /// Counts the lines up to `offset`, so it is only for errors.
  std::string place_of(uint64_t offset) const {
    uint64_t line = 1;
    for (uint64_t at = 0; at < offset; at += chunk_size) {
      const size_t size = std::min<uint64_t>(chunk_size, offset - at);
      line += count_lines({read(at, size)->data(), size});
    }
    return place_of_line(file_->status().path, line);
  }

private:
  std::shared_ptr<const FileReading> reading_;
  std::unique_ptr<InputFile> file_;
  std::shared_ptr<const FileDecoder> decoder_;
  FileScan::Constants constants_;
  size_t usual_size_ = chunk_size;
};

class StretchReader final : public SplitReader {
public:
  StretchReader(std::shared_ptr<const OpenFile> file, const Split& split)
      : file_{std::move(file)},
        offset_{split.position.empty() ? file_->decoder().preamble_size() : offset_of(split)} {
    if (offset_ > file_->size()) throw shortened_file(split.name);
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
    const size_t usual = file_->usual_size();
    if (left > usual && file_->decoder().cuts_at_any_line()) {
      constexpr size_t tail_size = 4096;
      const BufferPtr tail = file_->read(offset_ + usual - tail_size, tail_size);
      const size_t line_feed = std::string_view{tail->data(), tail_size}.rfind('\n');
      if (line_feed != std::string_view::npos) return {usual - tail_size + line_feed + 1};
    }
    for (size_t size = usual; size <= largest_record; size *= 2) {
      if (left <= size) return {left};
      BufferPtr bytes = file_->read(offset_, size);
      if (const size_t whole = file_->decoder().whole_records({bytes->data(), size}))
        return {whole, std::move(bytes)};
    }
    throw overlong_record(file_->place_of(offset_));
  }

  std::shared_ptr<const OpenFile> file_;
  uint64_t offset_;
};

}  // namespace

std::unique_ptr<SplitReader> read_in_stretches(std::shared_ptr<const FileReading> reading,
                                               std::unique_ptr<InputFile> input, const Split& split) {
  return std::make_unique<StretchReader>(std::make_shared<OpenFile>(std::move(reading), std::move(input)),
                                         split);
}

}  // namespace weir
