#include "formats/csv/options.hpp"

#include "core/errors.hpp"
#include "core/hex.hpp"

namespace weir {
namespace {

char parse_character(std::string_view text) {
  const auto is_allowed = [](unsigned code) { return code < 0x80 && code != '\n' && code != '\r'; };
  unsigned code = text.size() == 1 ? static_cast<unsigned char>(text.front()) : '\n';
  if (text == "\\t") code = '\t';
  if (text == "\\\\") code = '\\';
  if (text.starts_with("\\u") && text.size() == 6) code = hex::parse(text.substr(2), 4).value_or('\n');
  if (!is_allowed(code)) throw input_error("expected one ASCII character other than a line break");
  return static_cast<char>(code);
}

OptionTable::Declaration& add_character(OptionTable& table, std::string key, std::string shown_default,
                                        std::optional<char>& target) {
  return table.add_custom(std::move(key), std::move(shown_default),
                          [&target](std::string_view text) { target = parse_character(text); });
}

DateOrder parse_date_order(std::string_view pattern) {
  std::string order;
  for (const char c : pattern) {
    if (c != '/' && c != '.' && c != '-' && !order.ends_with(c)) order += c;
  }
  if (order == "yMd") return DateOrder::year_first;
  if (order == "dMy") return DateOrder::day_first;
  if (order == "Mdy") return DateOrder::month_first;
  throw input_error("expected yyyy-MM-dd, dd/MM/yyyy or MM/dd/yyyy");
}

}  // namespace

void CsvOptions::declare(OptionTable& table) {
  add_character(table, "field-delimiter", ",", delimiter).doc("One character, also as `\\t` or `\\u0001`.");
  add_character(table, "quote-character", "\"", quote).doc("Encloses a field.");
  table.add("disable-quote-character", unquoted).doc("Read quotes as data, and write none.");
  add_character(table, "escape-character", "", escape).doc("Makes the next character data.");
  table.add("allow-comments", comments).doc("Skip lines that start with `#`.");
  table.add("ignore-parse-errors", ignore_parse_errors)
      .doc("Read a bad or missing value as NULL, and drop and count a bad record.");
  table.add("array-element-delimiter", element_delimiter).doc("Separates the parts of an ARRAY or a ROW.");
  table.add("null-literal", null_literal).doc("The text that stands for NULL.");
  table.add("write-bigdecimal-in-scientific-notation", scientific_decimals)
      .doc("Write `1E+2` rather than `100.00`.");
  table.add("ignore-first-line", ignore_first_line)
      .doc(
          "Skip the first line of each file, for a header with other names than the columns. "
          "Unset: one that may be such a header is refused.");
  table
      .add_custom("date-format", "yyyy-MM-dd",
                  [this](std::string_view text) { date_order = parse_date_order(text); })
      .doc("`dd/MM/yyyy` or `MM/dd/yyyy` reads dates in that order, with `/`, `.` or `-`.");
  table
      .add_custom("decimal-separator", "",
                  [this](std::string_view text) {
                    if (text != "." && text != ",") throw input_error("expected `.` or `,`");
                    decimal_comma = text == ",";
                  })
      .doc("`.` or `,`, for reading numbers. Unset: a point, unless a file plainly has commas.");
  table.add("charset", charset).doc("The encoding, such as `windows-1252`.");
}

CsvDialect CsvOptions::dialect() const {
  return {.delimiter = delimiter.value_or(','),
          .quote = unquoted ? std::nullopt : std::optional{quote.value_or('"')},
          .escape = escape,
          .comments = comments};
}

}  // namespace weir
