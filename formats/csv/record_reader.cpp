#include "formats/csv/record_reader.hpp"

#include "core/ascii.hpp"
#include "core/errors.hpp"
#include "core/utf8.hpp"
#include "core/wording.hpp"
#include "formats/dead_records.hpp"
#include "formats/text/conversion.hpp"

namespace weir {
namespace {

/// Without a header, a row of bare delimiters is a row of NULLs, as is an empty line in a table of one
/// column.
bool is_blank(std::string_view record, const CsvLayout& layout) {
  const bool has_header = layout.header_size > 0;
  if (!has_header && layout.columns.size() == 1 && !layout.dialect.comments) return false;
  return std::ranges::all_of(
      record, [&](char c) { return c == layout.dialect.delimiter ? has_header : ascii::is_space(c); });
}

}  // namespace

CsvRecordReader::CsvRecordReader(const Schema& columns, CsvOptions options, const ScanRequest& request)
    : options_{std::move(options)},
      overflow_is_null_{request.overflow_is_null},
      to_utf8_{Transcoder::to_utf8(options_.charset)},
      table_{columns, request.columns} {}

Batch CsvRecordReader::read_stretch(std::string_view text, const CsvLayout& layout,
                                    const DecodeInput& input) {
  start(layout);
  read(text, layout, std::nullopt, input);
  if (input.origins != nullptr) *input.origins = table_.origins();
  return finish(layout, input);
}

DecodedMessages CsvRecordReader::read_messages(std::span<const Message> messages, const CsvLayout& layout,
                                               const DecodeInput& input) {
  start(layout);
  for (size_t index = 0; index < messages.size(); ++index) {
    if (messages[index]) read(*messages[index], layout, index, input);
  }
  return {finish(layout, input), table_.origins()};
}

size_t CsvRecordReader::whole_records(std::string_view bytes, const CsvDialect& dialect) {
  CsvTokenizer tokens{bytes, dialect, scan_};
  size_t last_start = 0;
  while (tokens.start_record()) {
    last_start = tokens.offset();
    tokens.skip_record();
  }
  return last_start;
}

void CsvRecordReader::start(const CsvLayout& layout) {
  table_.clear();
  targets_.clear();
  for (const std::optional<size_t> index : layout.columns) {
    CellColumn* column = index ? &table_.root().children()[*index] : nullptr;
    if (column != nullptr && !column->used()) column = nullptr;
    targets_.push_back(
        {column, column != nullptr && !column->type().is_nested() && !options_.null_literal && !to_utf8_});
  }
}

void CsvRecordReader::read(std::string_view text, const CsvLayout& layout, std::optional<size_t> message,
                           const DecodeInput& input) {
  CsvTokenizer tokens{text, layout.dialect, scan_};
  const bool is_encoded_well = scan_.valid_utf8 || to_utf8_;
  while (tokens.start_record()) {
    const size_t begin = tokens.offset();
    const size_t origin = message.value_or(begin);
    size_t fields = 0;
    try {
      fields = read_fields(tokens);
    } catch (Error& error) {
      if (!input.set_aside) throw std::move(error).within(input.place_of(origin));
      input.set_aside(origin, error);
      table_.forget_from(table_.size());
      if (!ends_record_) tokens.skip_record();
      continue;
    }
    const std::string_view record{text.data() + begin, tokens.offset() - begin};
    const bool is_plainly_good = fields == targets_.size() && tokens.fault() == CsvTokenizer::Fault::none &&
                                 is_encoded_well && !ascii::is_space(record.front()) &&
                                 record.front() != layout.dialect.delimiter;
    if (is_plainly_good) [[likely]] {
      table_.end_row(origin);
      continue;
    }
    const bool is_skipped = is_blank(record, layout);
    std::optional<Error> error = is_skipped ? std::nullopt : fault_of(record, fields, tokens.fault());
    if (is_skipped || error) {
      table_.forget_from(table_.size());
    } else {
      table_.end_row(origin);
    }
    if (error) reject_record(std::move(*error), origin, options_.ignore_parse_errors, input);
  }
}

inline size_t CsvRecordReader::read_fields(CsvTokenizer& tokens) {
  const RowIndex row = table_.size();
  size_t fields = 0;
  for (const Target& target : targets_) {
    const CsvTokenizer::Token token = tokens.next();
    ++fields;
    if (target.is_plain && !token.is_unescaped) {
      target.column->add(row, token.text);
    } else if (target.column != nullptr) {
      ends_record_ = token.ends_record;
      add_with_care(*target.column, token.text, token.is_unescaped);
    }
    if (token.ends_record) return fields;
  }
  // As in Flink, a record may end with a delimiter.
  const CsvTokenizer::Token extra = tokens.next();
  if (extra.ends_record) return fields + (extra.text.empty() ? 0 : 1);
  return fields + 1 + tokens.skip_record();
}

void CsvRecordReader::add_with_care(CellColumn& column, std::string_view text, bool is_unescaped) {
  if (to_utf8_ && !utf8::is_ascii(text)) {
    text = table_.own(to_utf8_->convert(text));
  } else if (is_unescaped) {
    text = table_.own(text);
  }
  if (text == options_.null_literal && !column.type().is(TypeKind::array)) return;
  if (column.type().is_nested()) return add_parts(column, text);
  column.add(table_.size(), text);
}

void CsvRecordReader::add_parts(CellColumn& column, std::string_view text) {
  const bool is_array = column.type().is(TypeKind::array);
  const RowIndex row = table_.size();
  RowIndex count = 0;
  for (size_t begin = 0; !text.empty() && begin <= text.size(); ++count) {
    const size_t end = std::min(text.find(options_.element_delimiter, begin), text.size());
    const std::string_view part = text.substr(begin, end - begin);
    begin = end + options_.element_delimiter.size();
    if (part == options_.null_literal) continue;
    if (is_array) {
      column.children()[0].add(column.next_element() + count, part);
    } else if (count < column.children().size() && column.children()[count].used()) {
      column.children()[count].add(row, part);
    }
  }
  if (is_array) return column.add_list(row, count);
  if (count == 0) return;
  if (count != column.children().size() && !options_.ignore_parse_errors)
    throw unreadable_value(column, text);
  column.add_rows(row);
}

std::optional<Error> CsvRecordReader::fault_of(std::string_view record, size_t fields,
                                               CsvTokenizer::Fault fault) const {
  const auto excerpt = [record] { return quoted_excerpt(record.substr(0, record.find_first_of("\r\n"))); };
  if (!to_utf8_ && !utf8::is_valid(record)) {
    return input_error("{} is not UTF-8 text", excerpt())
        .hint("save the file as UTF-8, or name its encoding: 'csv.charset' = 'windows-1252'");
  }
  if (fault != CsvTokenizer::Fault::none) {
    return input_error("{} in {}",
                       fault == CsvTokenizer::Fault::unclosed_quote ? "a quote is never closed"
                                                                    : "text follows a closing quote",
                       excerpt())
        .hint("double the quotes inside a quoted field, or set 'csv.disable-quote-character' = 'true'");
  }
  if (fields == targets_.size() || (fields < targets_.size() && options_.ignore_parse_errors))
    return std::nullopt;
  return input_error("expected {} but found {} in {}", counted(targets_.size(), "field"), fields, excerpt())
      .hint("check the table's columns and 'csv.field-delimiter'");
}

Batch CsvRecordReader::finish(const CsvLayout& layout, const DecodeInput& input) {
  const ConversionRules conversion{.spelling = {.empty_is_null = true,
                                                .decimal_comma = layout.decimal_comma,
                                                .date_order = options_.date_order},
                                   .ignore_errors = options_.ignore_parse_errors,
                                   .overflow_is_null = overflow_is_null_};
  return {convert(table_, conversion, input), Selection::all(table_.size())};
}

}  // namespace weir
