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

EncodingFormat encoding(const Schema& columns, const Options& given) {
  const CsvOptions options = checked_options(columns, given);
  if (options.ignore_first_line) {
    throw input_error("cannot write with '{}', which would hide the first row of each file",
                      given.full_key("ignore-first-line"))
        .hint("no header is written: declare a table without the option to write to");
  }
  return {.encoder = make_csv_encoder(columns.size(), options)};
}

}  // namespace

Format csv_format() { return {"csv", decoding, encoding, options_reference<CsvOptions>("csv.")}; }

}  // namespace weir
