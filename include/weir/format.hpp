#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "weir/connector.hpp"

namespace weir {

struct BulkFormat;

/// Bytes to decode, and how to account for bad records among them.
struct DecodeInput {
  /// Holds the bytes. Long strings of the result point into it.
  BufferPtr buffer;
  /// Names a bad record in its error, given its offset in a stretch or its index among messages. Called
  /// only then, so it may be slow.
  std::function<std::string(size_t)> place_of;
  /// `TaskContext::count_dropped`.
  std::function<void(DropReason, uint64_t rows)> count_dropped;
  /// Set if the job keeps dead letters. Takes a bad record, named as for `place_of`, in place of an error or
  /// a count. The caller leaves out any rows that the record still gives.
  std::function<void(size_t, const Error&)> set_aside;
  /// If set, the decoder of a stretch may put here, for each row, the offset of its record.
  std::vector<RowIndex>* origins = nullptr;
  /// Whether the stretch is the last of its file.
  bool ends_file = false;
};

/// Nothing stands for a null payload, which is not the same as an empty one.
using Message = std::optional<std::string_view>;

struct DecodedMessages {
  /// Dense: its rows are numbered from 0.
  Batch batch;
  /// For each row, the index of its message. A message may give any number of rows.
  std::vector<RowIndex> origins;
};

/// Decodes one file, a stretch at a time. Thread-safe. All the bytes that it is given lie in a `Buffer`.
class FileDecoder {
public:
  virtual ~FileDecoder() = default;

  /// The size of what precedes the records, such as a byte order mark or a header.
  virtual size_t preamble_size() const = 0;
  /// Whether every line feed ends a record, so that the file can be cut without reading all of it.
  virtual bool cuts_at_any_line() const = 0;
  /// The size of some whole records at the start of `bytes`, which may end inside one; 0 asks for more bytes.
  virtual size_t whole_records(std::string_view bytes) const = 0;
  /// The record at the start of `stretch`, without its line break. Called only for dead letters.
  virtual std::string_view first_record(std::string_view stretch) const {
    return stretch.substr(0, stretch.find_first_of("\r\n"));
  }
  /// A dense batch. `stretch` is whole records, of which the file's last may lack its line break.
  virtual Batch decode(std::string_view stretch, const DecodeInput& input) const = 0;
};

/// Makes batches that are laid out as `ScanRequest` says. Thread-safe.
class Decoder {
public:
  /// So much of the start of a file, or all of a smaller one, decides how the file is read. It is
  /// more if the first line is longer, or if `open_file` throws.
  static constexpr size_t head_size = size_t{64} << 10U;

  virtual ~Decoder() = default;

  virtual DecodedMessages decode(std::span<const Message> messages, const DecodeInput& input) const = 0;
  /// `head` lies in a `Buffer`. The result needs neither it nor this decoder.
  virtual std::shared_ptr<const FileDecoder> open_file(std::string_view head) const = 0;
};

/// One record for each row, usable as the lines of a file or as messages.
struct EncodedRows {
  /// Each record is followed by a line feed. A null payload takes no bytes at all.
  std::string lines;
  /// Where each record ends in `lines`, after its line feed.
  std::vector<size_t> ends;

  Message message(size_t index) const {
    const size_t begin = index == 0 ? 0 : ends[index - 1];
    if (begin == ends[index]) return std::nullopt;
    return std::string_view{lines}.substr(begin, ends[index] - begin - 1);
  }
};

/// Thread-safe.
class Encoder {
public:
  virtual ~Encoder() = default;

  /// Replaces the contents of `out`, reusing its memory. Columns past those of the format are ignored.
  virtual void encode(const Batch& batch, EncodedRows& out) const = 0;
};

struct DecodingFormat {
  ChangeSet changes = ChangeSet::inserts();
  /// The metadata that can be read, by key.
  Schema metadata;
  /// The request's columns are those that the format was given, and its metadata some of the above.
  std::function<std::shared_ptr<const Decoder>(const ScanRequest&)> make_decoder;
  /// If set, the decoder reads only files, which are converted from this encoding to UTF-8 first.
  std::string file_charset;
};

struct EncodingFormat {
  ChangeSet accepts = ChangeSet::inserts();
  std::shared_ptr<const Encoder> encoder;
  /// If set, files are written with this instead: not all that a message can hold fits in a line.
  std::shared_ptr<const Encoder> file_encoder;
};

/// What `'format' = 'name'` stands for. Its functions check the columns and the options, whose keys come
/// without the format's name. Either is unset if the format cannot do it.
struct Format {
  std::string name;
  std::function<DecodingFormat(const Schema& columns, const Options&)> decoding;
  std::function<EncodingFormat(const Schema& columns, const Options&)> encoding;
  /// The options, as a Markdown table.
  std::string reference;
  /// Set if files are not records one after another, but have a structure: see `bulk_format.hpp`.
  std::shared_ptr<const BulkFormat> bulk;
};

class FormatRegistry {
public:
  /// With the formats that come with weir.
  static FormatRegistry built_in();

  /// Replaces a format of the same name.
  void add(Format format);
  const std::vector<Format>& formats() const { return formats_; }

  /// These throw if there is no such format, or if it refuses the columns or the options.
  DecodingFormat decoding(const FormatChoice& choice, const Schema& columns) const;
  DecodingFormat file_decoding(const FormatChoice& choice, const Schema& columns) const;
  EncodingFormat encoding(const FormatChoice& choice, const Schema& columns) const;
  /// Throws if there is no such format.
  const Format& find(const FormatChoice& choice) const;

private:
  std::vector<Format> formats_;
};

}  // namespace weir
