#include "core/user_code.hpp"
#include "formats/dead_records.hpp"
#include "formats/text/text_file.hpp"
#include "weir/row_connectors.hpp"

namespace weir {
namespace {

struct LineOptions {
  bool ignore_parse_errors = false;

  void declare(OptionTable& table) {
    table.add("ignore-parse-errors", ignore_parse_errors)
        .doc("Drop and count the records that cannot be parsed.");
  }
};

struct LineParser {
  std::string words;
  detail::RowFormat format;
  RowAdapter adapter;
  LineOptions options;

  /// `origin_of` turns the index of a message into what `input` knows it by.
  DecodedMessages parse(std::span<const Message> messages, const DecodeInput& input, auto origin_of) const {
    DecodedMessages rows = format.parse(messages, [&](size_t message) {
      reject_record(current_error().within(words), origin_of(message), options.ignore_parse_errors, input);
    });
    rows.batch = run_user_code(words, [&] { return RowAdapter{adapter}(rows.batch); });
    return rows;
  }
};

class LineFileDecoder final : public FileDecoder {
public:
  LineFileDecoder(std::shared_ptr<const LineParser> parser, size_t start)
      : parser_{std::move(parser)}, start_{start} {}

  size_t preamble_size() const override { return start_; }
  bool cuts_at_any_line() const override { return true; }
  size_t whole_records(std::string_view bytes) const override { return whole_lines(bytes); }

  Batch decode(std::string_view stretch, const DecodeInput& input) const override {
    std::vector<Message> lines;
    for (std::string_view rest = stretch; !rest.empty();) {
      if (const std::string_view line = take_line(rest); !line.empty()) lines.emplace_back(line);
    }
    const auto offset_of = [&](size_t line) {
      return static_cast<RowIndex>(lines[line]->data() - stretch.data());
    };
    const DecodedMessages rows = parser_->parse(lines, input, offset_of);
    if (input.origins != nullptr)
      std::ranges::transform(rows.origins, std::back_inserter(*input.origins), offset_of);
    return rows.batch;
  }

private:
  std::shared_ptr<const LineParser> parser_;
  size_t start_;
};

class LineDecoder final : public Decoder {
public:
  explicit LineDecoder(LineParser parser) : parser_{std::make_shared<const LineParser>(std::move(parser))} {}

  DecodedMessages decode(std::span<const Message> messages, const DecodeInput& input) const override {
    return parser_->parse(messages, input, std::identity{});
  }
  std::shared_ptr<const FileDecoder> open_file(std::string_view head) const override {
    return std::make_shared<LineFileDecoder>(parser_, text_start(head));
  }

private:
  std::shared_ptr<const LineParser> parser_;
};

class PrintingEncoder final : public Encoder {
public:
  PrintingEncoder(std::string words, detail::RowFormat format, const Schema& columns)
      : words_{std::move(words)},
        format_{std::move(format)},
        adapter_{RowAdapter::reading(columns, format_.printed)} {}

  void encode(const Batch& batch, EncodedRows& out) const override {
    out.lines.clear();
    out.ends.clear();
    run_user_code(words_, [&] { format_.print(RowAdapter{adapter_}(batch), out); });
  }

private:
  std::string words_;
  detail::RowFormat format_;
  RowAdapter adapter_;
};

/// Refuses a record that would be read back as two, or without its end.
class OneLineEncoder final : public Encoder {
public:
  OneLineEncoder(std::string words, std::shared_ptr<const Encoder> printer)
      : words_{std::move(words)}, printer_{std::move(printer)} {}

  void encode(const Batch& batch, EncodedRows& out) const override {
    printer_->encode(batch, out);
    for (size_t index = 0; index < out.ends.size(); ++index) {
      const std::string_view record = out.message(index).value_or("");
      if (record.find('\n') == std::string_view::npos && !record.ends_with('\r')) continue;
      throw input_error("{} printed a line break, which would split a row of a file: {}", words_,
                        quoted_excerpt(record))
          .hint("have it escape line breaks");
    }
  }

private:
  std::string words_;
  std::shared_ptr<const Encoder> printer_;
};

}  // namespace

Format detail::format_for_lines(const std::string& name, const RowFormat& format) {
  const std::string words = fmt::format("format '{}'", name);
  Format result{.name = name, .reference = options_reference<LineOptions>(name + ".")};
  if (format.parse) {
    result.decoding = [words, format](const Schema& columns, const Options& options) {
      const auto decoder = std::make_shared<const LineDecoder>(LineParser{
          words, format, RowAdapter::reading(format.parsed.columns, {columns, format.parsed.named}),
          read_options<LineOptions>(options)});
      return DecodingFormat{.make_decoder = [decoder](const ScanRequest&) -> std::shared_ptr<const Decoder> {
        return decoder;
      }};
    };
  }
  if (format.print) {
    result.encoding = [words, format](const Schema& columns, const Options& options) {
      read_options<LineOptions>(options);
      const auto printer = std::make_shared<const PrintingEncoder>(words, format, columns);
      return EncodingFormat{.encoder = printer,
                            .file_encoder = std::make_shared<OneLineEncoder>(words, printer)};
    };
  }
  return result;
}

}  // namespace weir
