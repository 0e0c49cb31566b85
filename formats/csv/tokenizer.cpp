#include "formats/csv/tokenizer.hpp"

#include <algorithm>

namespace weir {
namespace {

char escaped_by(char byte) {
  constexpr std::string_view names = "nrt0";
  constexpr std::array<char, 4> meanings{'\n', '\r', '\t', '\0'};
  const size_t index = names.find(byte);
  return index == std::string_view::npos ? byte : meanings[index];
}

const uint32_t* find_stops(std::string_view text, const CsvDialect& dialect, DelimiterScan& scan) {
  scan_delimiters(
      text, {dialect.delimiter, '\n', '\r', dialect.quote.value_or('\n'), dialect.escape.value_or('\n')},
      scan);
  return scan.found.all().data();
}

}  // namespace

CsvTokenizer::CsvTokenizer(std::string_view text, const CsvDialect& dialect, DelimiterScan& scan)
    : text_{text}, dialect_{dialect}, stops_{find_stops(text, dialect, scan)} {}

size_t CsvTokenizer::skip_record() {
  size_t fields = 1;
  while (!next().ends_record) ++fields;
  return fields;
}

CsvTokenizer::Token CsvTokenizer::next_slowly() {
  if (dialect_.spaced) move_to(std::min(text_.find_first_not_of(' ', at_), text_.size()));
  const bool quoted = at_ < text_.size() && text_[at_] == dialect_.quote;
  if (quoted) move_to(at_ + 1);
  Token token = read_content(quoted);
  size_t end = *stops_;
  if (quoted && end == text_.size()) {
    fault_ = Fault::unclosed_quote;
  } else if (quoted) {
    for (++end; end < text_.size() && !ends_field(text_[end]); ++end) {
      if (text_[end] != ' ' && text_[end] != '\t') fault_ = Fault::text_after_quote;
    }
  }
  token.ends_record = pass_separator(end);
  return token;
}

/// Leaves `stops_` at the closing quote, the separator or the end of the text.
CsvTokenizer::Token CsvTokenizer::read_content(bool quoted) {
  unescaped_.clear();
  while (*stops_ < text_.size()) {
    const size_t stop = *stops_;
    const char byte = text_[stop];
    const bool is_quote = byte == dialect_.quote;
    const bool escapes =
        stop + 1 < text_.size() && (is_quote ? quoted && text_[stop + 1] == byte : byte == dialect_.escape);
    if (escapes) {
      unescaped_.append(text_, at_, stop - at_) += is_quote ? byte : escaped_by(text_[stop + 1]);
      move_to(stop + 2);
    } else if (quoted ? is_quote : ends_field(byte)) {
      break;
    } else {
      ++stops_;
    }
  }
  const std::string_view rest = text_.substr(at_, *stops_ - at_);
  if (unescaped_.empty()) return {.text = rest, .ends_record = false};
  return {.text = unescaped_ += rest, .ends_record = false, .is_unescaped = true};
}

bool CsvTokenizer::pass_separator(size_t offset) {
  const std::string_view rest = text_.substr(offset);
  move_to(offset + (rest.starts_with("\r\n") ? 2 : std::min<size_t>(rest.size(), 1)));
  return !rest.starts_with(dialect_.delimiter);
}

void CsvTokenizer::move_to(size_t offset) {
  at_ = offset;
  while (*stops_ < offset) ++stops_;
}

void CsvTokenizer::skip_comments() {
  while (true) {
    const size_t first = text_.find_first_not_of(' ', at_);
    if (first == std::string_view::npos || text_[first] != '#') return;
    pass_separator(std::min(text_.find_first_of("\r\n", first), text_.size()));
  }
}

}  // namespace weir
