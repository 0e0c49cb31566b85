#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/text/byte_scan.hpp"

namespace weir {

struct CsvDialect {
  char delimiter = ',';
  std::optional<char> quote = '"';
  std::optional<char> escape;
  bool comments = false;
  /// Spaces before a field are not part of it.
  bool spaced = false;
};

/// Splits CSV into records and fields. It never fails: a malformed record is split as well as it can be, and
/// flagged.
class CsvTokenizer {
public:
  enum class Fault : uint8_t { none, unclosed_quote, text_after_quote };

  struct Token {
    std::string_view text;
    bool ends_record;
    /// If so, the text is not part of the input, and is valid only until the next token.
    bool is_unescaped = false;
  };

  /// `text` must be padded as a `Buffer` is. `scan` is scratch space.
  CsvTokenizer(std::string_view text, const CsvDialect& dialect, DelimiterScan& scan);

  /// Skips comments. False at the end of the text.
  bool start_record() {
    fault_ = Fault::none;
    if (dialect_.comments) skip_comments();
    return at_ < text_.size();
  }

  /// The record must not have ended.
  Token next() {
    const size_t stop = *stops_;
    const char byte = *(text_.data() + stop);
    if ((byte != dialect_.delimiter && byte != '\n') || stop >= plain_until_) [[unlikely]]
      return next_slowly();
    const Token token{{text_.data() + at_, stop - at_}, byte == '\n'};
    at_ = stop + 1;
    ++stops_;
    return token;
  }

  /// Reads the rest of a record that has not ended, and tells how many fields that was.
  size_t skip_record();

  /// Where the next token starts.
  size_t offset() const { return at_; }
  /// Of the current record, so far.
  Fault fault() const { return fault_; }

private:
  Token next_slowly();
  Token read_content(bool quoted);
  bool ends_field(char byte) const { return byte == dialect_.delimiter || byte == '\n' || byte == '\r'; }
  /// Moves past the delimiter or line break at `offset`, and tells whether it ended the record.
  bool pass_separator(size_t offset);
  void move_to(size_t offset);
  void skip_comments();

  std::string_view text_;
  CsvDialect dialect_;
  /// Before this offset, a field without quotes or escapes is all that lies between two separators.
  size_t plain_until_ = dialect_.spaced ? 0 : text_.size();
  size_t at_ = 0;
  /// The first delimiter, line break, quote or escape that is not before `at_`.
  const uint32_t* stops_;
  Fault fault_ = Fault::none;
  std::string unescaped_;
};

}  // namespace weir
