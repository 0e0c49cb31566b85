#include "formats/csv/decoder.hpp"

#include "core/errors.hpp"
#include "formats/csv/layout.hpp"
#include "formats/csv/record_reader.hpp"
#include "formats/pool.hpp"
#include "formats/text/text_file.hpp"

namespace weir {
namespace {

class CsvFileDecoder final : public FileDecoder {
public:
  CsvFileDecoder(Pool<CsvRecordReader> readers, size_t start, CsvLayout layout)
      : readers_{std::move(readers)}, start_{start}, layout_{std::move(layout)} {}

  size_t preamble_size() const override { return start_ + layout_.header_size; }
  bool cuts_at_any_line() const override { return !layout_.dialect.quote && !layout_.dialect.escape; }

  size_t whole_records(std::string_view bytes) const override {
    const auto holds = [&](std::optional<char> byte) {
      return byte && bytes.find(*byte) != std::string_view::npos;
    };
    const bool may_hide_line_breaks = holds(layout_.dialect.quote) || holds(layout_.dialect.escape);
    if (const size_t lines = may_hide_line_breaks ? 0 : whole_lines(bytes); lines > 0) return lines;
    return readers_.borrow()->whole_records(bytes, layout_.dialect);
  }

  std::string_view first_record(std::string_view stretch) const override {
    // The tokenizer scans all that it is given, so it gets more only while the record may go on.
    for (size_t size = 256;; size *= 2) {
      DelimiterScan scan;
      CsvTokenizer tokens{stretch.substr(0, size), layout_.dialect, scan};
      if (tokens.start_record()) tokens.skip_record();
      if (tokens.offset() >= size && size < stretch.size()) continue;
      const std::string_view record = stretch.substr(0, tokens.offset());
      return record.substr(0, record.find_last_not_of("\r\n") + 1);
    }
  }

  Batch decode(std::string_view stretch, const DecodeInput& input) const override {
    return readers_.borrow()->read_stretch(stretch, layout_, input);
  }

private:
  Pool<CsvRecordReader> readers_;
  size_t start_;
  CsvLayout layout_;
};

class CsvDecoder final : public Decoder {
public:
  CsvDecoder(Schema columns, CsvOptions options, ScanRequest request)
      : columns_{std::move(columns)},
        options_{std::move(options)},
        request_{std::move(request)},
        readers_{[columns = columns_, options = options_, request = request_] {
          return std::make_unique<CsvRecordReader>(columns, options, request);
        }} {}

  DecodedMessages decode(std::span<const Message> messages, const DecodeInput& input) const override {
    return readers_.borrow()->read_messages(messages, declared_layout(columns_, options_), input);
  }

  std::shared_ptr<const FileDecoder> open_file(std::string_view head) const override {
    const size_t start = text_start(head);
    // The byte order mark of UTF-8 knows better than an option that is for the table's other files.
    if (start > 0 && options_.charset != "UTF-8") {
      CsvOptions in_utf8 = options_;
      in_utf8.charset = "UTF-8";
      return CsvDecoder{columns_, std::move(in_utf8), request_}.open_file(head);
    }
    return std::make_shared<CsvFileDecoder>(readers_, start,
                                            detect_layout(head.substr(start), columns_, options_));
  }

private:
  Schema columns_;
  CsvOptions options_;
  ScanRequest request_;
  Pool<CsvRecordReader> readers_;
};

}  // namespace

std::shared_ptr<const Decoder> make_csv_decoder(Schema columns, CsvOptions options, ScanRequest request) {
  return std::make_shared<CsvDecoder>(std::move(columns), std::move(options), std::move(request));
}

}  // namespace weir
