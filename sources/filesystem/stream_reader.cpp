#include <algorithm>
#include <cstring>
#include <mutex>
#include <utility>

#include "core/errors.hpp"
#include "core/number_text.hpp"
#include "formats/dead_records.hpp"
#include "formats/decompression.hpp"
#include "formats/text/charset.hpp"
#include "sources/filesystem/split_readers.hpp"

namespace weir {
namespace {

/// What the chunks of one file share.
struct StreamedFile {
  std::shared_ptr<const FileReading> reading;
  std::string address;
  std::shared_ptr<const FileDecoder> decoder;
  FileScan::Constants constants;
};

/// Whole records of a file. Thread-safe.
class Stretch : public std::enable_shared_from_this<Stretch> {
public:
  Stretch(std::shared_ptr<const StreamedFile> file, BufferPtr bytes, size_t size, uint64_t first_line)
      : file_{std::move(file)},
        bytes_{std::move(bytes)},
        text_{bytes_->data(), size},
        first_line_{first_line} {}

  Batch decode(bool ends_file) const {
    const TaskContext& context = file_->reading->context;
    DecodeInput input{bytes_, [this](size_t record) { return place_of(record); }, context.count_dropped};
    input.ends_file = ends_file;
    if (!context.keep_dropped)
      return FileScan::complete(file_->decoder->decode(text_, input), file_->constants);

    DeadRecords dead;
    std::vector<RowIndex> records;
    input.set_aside = dead.collector();
    input.origins = &records;
    const Batch rows = FileScan::complete(file_->decoder->decode(text_, input), file_->constants);
    return dead.settle(rows, std::move(records), std::bind_front(&Stretch::origin_of, shared_from_this()),
                       context);
  }

private:
  RowOrigin origin_of(size_t record) const {
    return {place_of(record), std::string{file_->decoder->first_record(text_.substr(record))}};
  }

  std::string place_of(size_t record) const {
    std::call_once(has_line_feeds_, [this] {
      for (size_t at = text_.find('\n'); at != std::string_view::npos; at = text_.find('\n', at + 1))
        line_feeds_.push_back(at);
    });
    const auto lines_before = std::ranges::lower_bound(line_feeds_, record) - line_feeds_.begin();
    return place_of_line(file_->address, first_line_ + lines_before);
  }

  std::shared_ptr<const StreamedFile> file_;
  BufferPtr bytes_;
  std::string_view text_;
  uint64_t first_line_;
  mutable std::once_flag has_line_feeds_;
  mutable std::vector<size_t> line_feeds_;
};

class StreamReader final : public SplitReader {
public:
  StreamReader(std::shared_ptr<const FileReading> reading, std::unique_ptr<InputFile> input,
               const Split& split)
      : input_{std::move(input)},
        is_converted_{is_compressed(split.name) || !reading->scan->charset().empty()} {
    const FileScan& scan = *reading->scan;
    file_->address = scan.files().is_remote() ? scan.files().address_of(split.name) : split.name;
    file_->reading = std::move(reading);
    if (is_compressed(split.name)) stream_ = decompressed(split.name, std::move(stream_));
    if (!scan.charset().empty()) stream_ = transcoded(scan.charset(), std::move(stream_));
    file_->decoder = open_by_head(scan.decoder(), file_->address, [this](size_t size) {
      fill(size);
      return unread();
    });
    usual_size_ = chunk_size_for(unread());
    try {
      file_->constants = scan.constants_of(input_->status());
    } catch (Error& error) {
      throw std::move(error).within(file_->address);
    }
    if (split.position.empty()) {
      skip(file_->decoder->preamble_size());
    } else {
      resume(split);
    }
  }

  std::optional<Chunk> fetch() override {
    const size_t size = next_size();
    Chunk chunk{.ends_split = has_ended_ && size == unread().size()};
    if (size > 0) {
      const std::shared_ptr<Buffer> bytes = file_->reading->buffer_for(size);
      std::fill_n(bytes->data() + unread().copy(bytes->data(), size), Buffer::padding, '\0');
      chunk.decode = std::bind_front(&Stretch::decode, std::make_shared<Stretch>(file_, bytes, size, line_),
                                     chunk.ends_split);
    }
    skip(size);
    chunk.position = fmt::format("{}:{}", offset_, line_);
    return chunk;
  }

private:
  std::string_view unread() const { return {buffer_->data() + begin_, end_ - begin_}; }

  size_t read_stored(std::span<char> bytes) {
    bytes = bytes.first(std::min<uint64_t>(bytes.size(), input_->status().size - stored_offset_));
    if (!bytes.empty()) input_->read(stored_offset_, bytes);
    stored_offset_ += bytes.size();
    return bytes.size();
  }

  /// Until so many bytes are unread, or the file ends.
  void fill(size_t size) {
    if (has_ended_ || unread().size() >= size) return;
    auto buffer = buffer_->size() < size ? std::make_shared<Buffer>(size) : buffer_;
    std::memmove(buffer->data(), unread().data(), unread().size());
    buffer_ = std::move(buffer);
    end_ -= std::exchange(begin_, 0);
    try {
      while (end_ < size && !has_ended_) {
        const size_t count = stream_({buffer_->data() + end_, size - end_});
        end_ += count;
        has_ended_ = count == 0;
      }
    } catch (Error& error) {
      throw std::move(error).within(file_->address);
    }
    std::fill_n(buffer_->data() + end_, Buffer::padding, '\0');
  }

  void skip(uint64_t size) {
    while (size > 0) {
      if (unread().empty()) fill(chunk_size);
      const std::string_view skipped = unread().substr(0, size);
      if (skipped.empty()) throw shortened_file(file_->address);
      line_ += count_lines(skipped);
      begin_ += skipped.size();
      offset_ += skipped.size();
      size -= skipped.size();
    }
  }

  void resume(const Split& split) {
    const size_t colon = split.position.find(':');
    if (is_converted_ || colon == std::string::npos) return skip(offset_of(split));
    stored_offset_ = offset_ = offset_of(split);
    if (offset_ > input_->status().size) throw shortened_file(file_->address);
    line_ = parse_integer(std::string_view{split.position}.substr(colon + 1)).value_or(1);
    begin_ = end_ = 0;
    has_ended_ = false;
  }

  size_t next_size() {
    for (size_t size = usual_size_; size <= largest_record; size *= 2) {
      fill(size);
      if (has_ended_) return unread().size();
      if (const size_t whole = file_->decoder->whole_records(unread())) return whole;
    }
    throw overlong_record(place_of_line(file_->address, line_));
  }

  std::shared_ptr<StreamedFile> file_ = std::make_shared<StreamedFile>();
  std::unique_ptr<InputFile> input_;
  /// If so, an offset can only be reached by reading up to it.
  bool is_converted_;
  uint64_t stored_offset_ = 0;
  ByteStream stream_ = std::bind_front(&StreamReader::read_stored, this);
  bool has_ended_ = false;
  /// Of a chunk.
  size_t usual_size_ = chunk_size;

  std::shared_ptr<Buffer> buffer_ = std::make_shared<Buffer>(0);
  size_t begin_ = 0;
  size_t end_ = 0;
  /// Of the first unread byte.
  uint64_t offset_ = 0;
  uint64_t line_ = 1;
};

}  // namespace

std::unique_ptr<SplitReader> read_as_stream(std::shared_ptr<const FileReading> reading,
                                            std::unique_ptr<InputFile> input, const Split& split) {
  return std::make_unique<StreamReader>(std::move(reading), std::move(input), split);
}

}  // namespace weir
