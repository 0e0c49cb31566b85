#include <algorithm>
#include <bit>

#include "core/errors.hpp"
#include "core/utf8.hpp"
#include "formats/built_in.hpp"
#include "formats/dead_records.hpp"
#include "formats/text/charset.hpp"
#include "formats/text/record_output.hpp"
#include "formats/text/text_file.hpp"
#include "weir/column_builder.hpp"

namespace weir {
namespace {

struct RawOptions {
  std::string charset = "UTF-8";
  bool big_endian = true;

  void declare(OptionTable& table) {
    table.add("charset", charset).doc("The encoding of a text column.");
    table.add("endianness", big_endian, {{"big-endian", true}, {"little-endian", false}})
        .doc("The byte order of a number: `big-endian` or `little-endian`.");
  }
};

/// In bytes; 0 for anything but a number or a boolean.
size_t width_of(const Type& type) {
  switch (type.kind()) {
    case TypeKind::boolean:
    case TypeKind::tinyint: return 1;
    case TypeKind::smallint: return 2;
    case TypeKind::integer:
    case TypeKind::float32: return 4;
    case TypeKind::bigint:
    case TypeKind::float64: return 8;
    default: return 0;
  }
}

/// The one column of a table, whose value is a whole message or line.
class RawColumn {
public:
  RawColumn(const Schema& columns, const Options& given) : options_{read_options<RawOptions>(given)} {
    if (columns.size() != 1) throw input_error("the raw format takes one column, not {}", columns.size());
    column_ = columns.front();
    if (width_of(type()) == 0 && !type().is_text() && !type().is_binary()) {
      throw input_error("column `{}`: the raw format cannot hold {}", column_.name, type().to_string());
    }
    Transcoder::to_utf8(options_.charset);
  }

  const Type& type() const { return column_.type; }
  bool is_utf8_text() const { return type().is_text() && !Transcoder::to_utf8(options_.charset); }

  /// `origin_of` gives the place of a value from its index.
  Batch read(std::span<const Message> values, const DecodeInput& input, auto origin_of) const {
    const auto size = static_cast<RowIndex>(values.size());
    ColumnBuilder out{type(), size};
    out.keep_alive(input.buffer);
    std::optional<Transcoder> to_utf8 = Transcoder::to_utf8(options_.charset);
    for (RowIndex row = 0; row < size; ++row) {
      try {
        read(out, row, values[row], to_utf8);
      } catch (Error& error) {
        out.set_null(row);
        reject_record(std::move(error), origin_of(row), false, input);
      }
    }
    return {{std::move(out).finish()}, Selection::all(size)};
  }

  void write(const Batch& batch, EncodedRows& rows) const {
    RecordOutput out{rows};
    const Column& column = batch.column(0);
    std::optional<Transcoder> from_utf8 = Transcoder::from_utf8(options_.charset);
    for (const RowIndex row : batch.rows()) {
      if (column.is_null(row)) {
        out.add_null_record();
        continue;
      }
      if (width_of(type()) > 0) {
        write_number(out, column, row);
      } else {
        const std::string_view bytes = column.at<StringRef>(row).view();
        out.add(from_utf8 && type().is_text() ? from_utf8->convert(bytes) : bytes);
      }
      out.end_record();
    }
  }

private:
  void read(ColumnBuilder& out, RowIndex row, Message value, std::optional<Transcoder>& to_utf8) const {
    if (!value) return out.set_null(row);
    if (width_of(type()) > 0) return read_number(out, row, *value);
    if (type().is_text() && to_utf8) return out.set_text(row, to_utf8->convert(*value));
    if (type().is_text() && !utf8::is_valid(*value)) {
      throw input_error("{} is not UTF-8 text", quoted_excerpt(*value))
          .hint("name its encoding with 'raw.charset', or make the column BYTES");
    }
    out.set<StringRef>(row, StringRef{*value});
  }

  void read_number(ColumnBuilder& out, RowIndex row, std::string_view bytes) const {
    const size_t width = width_of(type());
    if (bytes.size() != width) {
      throw input_error("column `{}`: {} takes {} bytes, not {}", column_.name, type().to_string(), width,
                        bytes.size());
    }
    uint64_t bits = 0;
    for (size_t i = 0; i < width; ++i) bits |= uint64_t{static_cast<unsigned char>(bytes[i])} << shift_of(i);
    const size_t unused_bits = 64 - (8 * width);
    switch (type().kind()) {
      case TypeKind::boolean: return out.set<bool>(row, bits != 0);
      case TypeKind::float32: return out.set<double>(row, std::bit_cast<float>(static_cast<uint32_t>(bits)));
      case TypeKind::float64: return out.set<double>(row, std::bit_cast<double>(bits));
      default: return out.set<int64_t>(row, static_cast<int64_t>(bits << unused_bits) >> unused_bits);
    }
  }

  void write_number(RecordOutput& out, const Column& column, RowIndex row) const {
    const uint64_t bits = [&]() -> uint64_t {
      switch (type().kind()) {
        case TypeKind::boolean: return column.at<bool>(row) ? 1 : 0;
        case TypeKind::float32: return std::bit_cast<uint32_t>(static_cast<float>(column.at<double>(row)));
        case TypeKind::float64: return std::bit_cast<uint64_t>(column.at<double>(row));
        default: return column.at<int64_t>(row);
      }
    }();
    for (size_t i = 0; i < width_of(type()); ++i) out.add(static_cast<char>(bits >> shift_of(i)));
  }

  size_t shift_of(size_t byte) const {
    return 8 * (options_.big_endian ? width_of(type()) - 1 - byte : byte);
  }

  RawOptions options_;
  Field column_;
};

class RawFileDecoder final : public FileDecoder {
public:
  RawFileDecoder(RawColumn column, size_t start) : column_{std::move(column)}, start_{start} {}

  size_t preamble_size() const override { return start_; }
  bool cuts_at_any_line() const override { return true; }
  size_t whole_records(std::string_view bytes) const override { return whole_lines(bytes); }

  Batch decode(std::string_view stretch, const DecodeInput& input) const override {
    std::vector<Message> lines;
    for (std::string_view rest = stretch; !rest.empty();) lines.emplace_back(take_line(rest));
    const auto offset_of = [&](size_t line) {
      return static_cast<RowIndex>(lines[line]->data() - stretch.data());
    };
    for (size_t line = 0; input.origins != nullptr && line < lines.size(); ++line)
      input.origins->push_back(offset_of(line));
    return column_.read(lines, input, offset_of);
  }

private:
  RawColumn column_;
  size_t start_;
};

class RawCodec final : public Decoder, public Encoder {
public:
  explicit RawCodec(RawColumn column) : column_{std::move(column)} {}

  DecodedMessages decode(std::span<const Message> messages, const DecodeInput& input) const override {
    Batch batch = column_.read(messages, input, std::identity{});
    std::vector<RowIndex> origins = batch.rows().to_vector();
    return {std::move(batch), std::move(origins)};
  }

  std::shared_ptr<const FileDecoder> open_file(std::string_view head) const override {
    return std::make_shared<RawFileDecoder>(column_, column_.is_utf8_text() ? text_start(head) : 0);
  }

  void encode(const Batch& batch, EncodedRows& out) const override { column_.write(batch, out); }

private:
  RawColumn column_;
};

DecodingFormat decoding(const Schema& columns, const Options& given) {
  return {.make_decoder = [column = RawColumn{columns, given}](const ScanRequest&) {
    return std::make_shared<RawCodec>(column);
  }};
}

EncodingFormat encoding(const Schema& columns, const Options& given) {
  return {.encoder = std::make_shared<RawCodec>(RawColumn{columns, given})};
}

}  // namespace

Format raw_format() { return {"raw", decoding, encoding, options_reference<RawOptions>("raw.")}; }

}  // namespace weir
