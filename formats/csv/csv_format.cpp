#include <algorithm>
#include <utility>

#include "core/errors.hpp"
#include "formats/built_in.hpp"
#include "formats/csv/decoder.hpp"
#include "formats/csv/encoder.hpp"
#include "formats/text/charset.hpp"
#include "formats/text/conversion.hpp"

namespace weir {
namespace {

void check_columns(const Schema& columns) {
  require_text_types(columns, "csv");
  for (const auto& [name, type] : columns) {
    const bool is_deep =
        std::ranges::any_of(type.fields(), [](const Field& f) { return f.type.is_nested(); });
    if (is_deep || type.is(TypeKind::map) || type.is(TypeKind::multiset)) {
      throw input_error("column `{}`: the csv format cannot hold {}", name, type.to_string())
          .hint("it holds simple values, and an ARRAY or a ROW of them; the json format holds more");
    }
  }
}

CsvOptions checked_options(const Schema& columns, const Options& given) {
  check_columns(columns);
  auto options = read_options<CsvOptions>(given);
  const auto refuse = [&](std::string_view key, std::string_view why) {
    const Option* option = given.find(key);
    throw input_error("'{}' {}", given.full_key(key), why).at(option != nullptr ? option->span : Span{});
  };
  const CsvDialect dialect = options.dialect();
  if (options.unquoted && options.quote) refuse("quote-character", "cannot be set when quotes are disabled");
  if (options.element_delimiter.empty()) refuse("array-element-delimiter", "must not be empty");
  if (dialect.delimiter == dialect.quote || dialect.delimiter == dialect.escape) {
    refuse("field-delimiter", "must differ from the quote and the escape character");
  }
  Transcoder::to_utf8(options.charset);
  return options;
}

DecodingFormat decoding(const Schema& columns, const Options& given) {
  CsvOptions options = checked_options(columns, given);
  DecodingFormat format;
  // Delimiters cannot be found in such text until it has been converted.
  if (auto to_utf8 = Transcoder::to_utf8(options.charset); to_utf8 && !to_utf8->extends_ascii())
    format.file_charset = std::exchange(options.charset, "UTF-8");
  format.make_decoder = std::bind_front(make_csv_decoder, columns, options);
  return format;
}

/// For a charset in which a line feed is as in ASCII.
class TranscodingEncoder final : public Encoder {
public:
  TranscodingEncoder(std::shared_ptr<const Encoder> in_utf8, std::string charset)
      : in_utf8_{std::move(in_utf8)}, charset_{std::move(charset)} {}

  void encode(const Batch& batch, EncodedRows& out) const override {
    in_utf8_->encode(batch, out);
    Transcoder from_utf8 = *Transcoder::from_utf8(charset_);
    const std::string lines = std::exchange(out.lines, {});
    size_t begin = 0;
    for (size_t& end : out.ends) {
      out.lines += from_utf8.convert(std::string_view{lines}.substr(begin, end - begin));
      begin = std::exchange(end, out.lines.size());
    }
  }

private:
  std::shared_ptr<const Encoder> in_utf8_;
  std::string charset_;
};

EncodingFormat encoding(const Schema& columns, const Options& given) {
  const CsvOptions options = checked_options(columns, given);
  if (options.ignore_first_line.value_or(false)) {
    throw input_error("cannot write with '{}', which would hide the first row of each file",
                      given.full_key("ignore-first-line"))
        .hint("no header is written: declare a table without the option to write to");
  }
  std::shared_ptr<const Encoder> encoder = make_csv_encoder(columns.size(), options);
  std::optional<Transcoder> to_utf8 = Transcoder::to_utf8(options.charset);
  if (!to_utf8) return {.encoder = std::move(encoder)};
  if (!to_utf8->extends_ascii())
    throw input_error("CSV can be read in {}, but not written", quoted_excerpt(options.charset));
  return {.encoder = std::make_shared<TranscodingEncoder>(std::move(encoder), options.charset)};
}

}  // namespace

Format csv_format() { return {"csv", decoding, encoding, options_reference<CsvOptions>("csv.")}; }

}  // namespace weir
