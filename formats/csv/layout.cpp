#include "formats/csv/layout.hpp"

#include <algorithm>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include "core/ascii.hpp"
#include "core/errors.hpp"
#include "core/number_text.hpp"
#include "core/utf8.hpp"
#include "formats/text/charset.hpp"

namespace weir {
namespace {

struct Record {
  std::vector<std::string> fields;
  size_t end = 0;

  size_t filled() const {
    return std::ranges::count_if(fields, [](const std::string& field) { return !field.empty(); });
  }
};

using Sample = std::vector<Record>;

/// The first records that are not empty lines, with their fields trimmed.
Sample sample_of(std::string_view head, const CsvDialect& dialect, size_t most = 16) {
  DelimiterScan scan;
  CsvTokenizer tokens{head, dialect, scan};
  Sample sample;
  while (sample.size() < most && tokens.start_record()) {
    Record record;
    for (bool ended = false; !ended;) {
      const CsvTokenizer::Token token = tokens.next();
      record.fields.emplace_back(ascii::trim(token.text));
      ended = token.ends_record;
    }
    record.end = tokens.offset();
    if (record.fields.size() > 1 || record.filled() > 0) sample.push_back(std::move(record));
  }
  return sample;
}

/// `Order ID` names the column `order_id`.
std::string folded(std::string_view name) {
  std::string result = case_folded(name);
  std::erase_if(result, [](char c) { return c == ' ' || c == '_' || c == '-'; });
  return result;
}

/// For each field of a record that names every column, its column.
std::optional<std::vector<std::optional<size_t>>> match_header(const Record& record, const Schema& columns) {
  if (record.fields.size() < columns.size()) return std::nullopt;
  std::unordered_map<std::string, std::vector<size_t>> unclaimed;
  for (size_t i = 0; i < record.fields.size(); ++i) unclaimed[folded(record.fields[i])].push_back(i);
  std::vector<std::optional<size_t>> matches(record.fields.size());
  for (size_t column = 0; column < columns.size(); ++column) {
    std::vector<size_t>& fields = unclaimed[folded(columns[column].name)];
    if (fields.empty()) return std::nullopt;
    auto field = std::ranges::find(fields, columns[column].name, [&](size_t i) { return record.fields[i]; });
    if (field == fields.end()) field = fields.begin();
    matches[*field] = column;
    fields.erase(field);
  }
  return matches;
}

/// Adopts a header that has nothing above it but titles, which fill fewer cells than a record does.
bool adopt_header(const Sample& sample, const Schema& columns, CsvLayout& layout) {
  // A lone letter is as likely to be a value as a name.
  if (columns.size() == 1 && columns.front().name.size() == 1 && columns.front().type.is_text()) return false;
  for (const Record& record : sample) {
    if (auto matches = match_header(record, columns)) {
      layout.columns = std::move(*matches);
      layout.header_size = record.end;
      return true;
    }
    if (record.fields.size() >= columns.size() && record.filled() > columns.size() / 2) break;
  }
  return false;
}

/// Whether the first record has only words where the second has numbers or times.
bool starts_with_other_header(const Sample& sample, const Schema& columns, const CsvOptions& options) {
  if (sample.size() < 2 || std::min(sample[0].fields.size(), sample[1].fields.size()) < columns.size())
    return false;
  bool numbers_follow = false;
  for (size_t i = 0; i < columns.size(); ++i) {
    if (!columns[i].type.is_numeric() && !columns[i].type.is_datetime()) continue;
    const std::string& name = sample[0].fields[i];
    if (name.empty() || ascii::is_digit(name.front()) || parse_double(name) || name == options.null_literal) {
      return false;
    }
    numbers_follow = numbers_follow || std::ranges::any_of(sample[1].fields[i], ascii::is_digit);
  }
  return numbers_follow;
}

/// For each column, whether a field of the first record names it. A field that comes again below is a value.
std::vector<bool> named_by_first(const Sample& sample, const Schema& columns) {
  std::unordered_set<std::string> names;
  for (size_t i = 0; i < sample[0].fields.size(); ++i) {
    const std::string& field = sample[0].fields[i];
    const auto has_it = [&](const Record& other) {
      return i < other.fields.size() && other.fields[i] == field;
    };
    if (std::none_of(sample.begin() + 1, sample.end(), has_it)) names.insert(folded(field));
  }
  std::vector<bool> named;
  for (const Field& column : columns) named.push_back(names.contains(folded(column.name)));
  return named;
}

/// Whether the first record has no number, and names too many columns for chance. Lone letters do not count.
bool starts_with_partial_header(const Sample& sample, const Schema& columns) {
  if (std::ranges::any_of(sample[0].fields,
                          [](const std::string& field) { return parse_double(field).has_value(); }))
    return false;
  const std::vector<bool> named = named_by_first(sample, columns);
  size_t count = 0;
  for (size_t i = 0; i < columns.size(); ++i) count += named[i] && columns[i].name.size() > 1 ? 1 : 0;
  return count >= 2 || 2 * count >= std::max<size_t>(columns.size(), 1);
}

bool is_misencoded(const Record& record) { return !std::ranges::all_of(record.fields, utf8::is_valid); }

void refuse_other_header(const Sample& sample, const Schema& columns, const CsvOptions& options) {
  // Decoding refuses a misencoded one, and says how to name the encoding.
  if (sample.empty() || sample[0].fields.size() < columns.size() || is_misencoded(sample[0])) return;
  if (!starts_with_other_header(sample, columns, options) && !starts_with_partial_header(sample, columns))
    return;
  const std::vector<bool> named = named_by_first(sample, columns);
  const auto unnamed = std::ranges::find(named, false);
  const size_t column = unnamed == named.end() ? 0 : unnamed - named.begin();
  throw input_error("the first line looks like a header, but has {} in the place of the column `{}`",
                    quoted_excerpt(sample[0].fields[column]), columns[column].name)
      .hint(
          "name the columns as the header does, or set 'csv.ignore-first-line' = 'true'; 'false' reads it as "
          "a record");
}

/// Whether a number has a comma that cannot separate thousands.
bool has_decimal_comma(std::string number) {
  const size_t comma = number.find(',');
  if (comma == std::string::npos) return false;
  number[comma] = '.';
  return parse_double(number) && (number.size() - comma != 4 || comma > 4 || number.starts_with("0."));
}

bool uses_decimal_commas(std::string_view records, const Schema& columns, const CsvLayout& layout,
                         const CsvOptions& options) {
  if (layout.dialect.delimiter == ',' || records.find(',') == std::string_view::npos) return false;
  bool commas = false;
  bool points = false;
  for (const Record& record : sample_of(records, layout.dialect, records.size())) {
    for (size_t i = 0; i < std::min(record.fields.size(), layout.columns.size()); ++i) {
      if (!layout.columns[i] || !columns[*layout.columns[i]].type.is_numeric()) continue;
      commas = commas || has_decimal_comma(record.fields[i]);
      points = points || record.fields[i].find('.') != std::string::npos;
    }
  }
  // In a mix, one kind is refused. Where that is silent, it must be the kind that Flink refuses.
  return commas && !(points && options.ignore_parse_errors);
}

/// Whether the last line of a `header` has a space after each delimiter, and so do the `records` below it.
bool has_spaced_fields(std::string_view header, std::string_view records, char delimiter) {
  const auto is_spaced = [delimiter](std::string_view line) {
    const auto lacks_space = [delimiter](char byte, char next) { return byte == delimiter && next != ' '; };
    return line.find(delimiter) != std::string_view::npos &&
           std::ranges::adjacent_find(line, lacks_space) == line.end();
  };
  header = ascii::trim(header);
  return is_spaced(header.substr(header.rfind('\n') + 1)) &&
         is_spaced(records.substr(0, records.find_first_of("\r\n")));
}

/// As `sample_of`, in UTF-8 like the names of the columns.
Sample readable_sample(std::string_view head, const CsvDialect& dialect, const CsvOptions& options) {
  Sample sample = sample_of(head, dialect);
  std::optional<Transcoder> to_utf8 = Transcoder::to_utf8(options.charset);
  for (Record& record : to_utf8 ? std::span{sample} : std::span<Record>{}) {
    try {
      for (std::string& field : record.fields) field = to_utf8->convert(field);
    } catch (const Error&) {
      // Decoding reports it, with its line.
      continue;
    }
  }
  return sample;
}

/// Finds the header and, unless it is declared, the delimiter.
CsvLayout detect_fields(std::string_view head, const Schema& columns, const CsvOptions& options) {
  CsvLayout layout = declared_layout(columns, options);
  const auto fits = [&](const Record& record) { return record.fields.size() == columns.size(); };
  Sample sample = readable_sample(head, layout.dialect, options);
  if (adopt_header(sample, columns, layout)) return layout;

  const bool is_settled = sample.empty() || options.delimiter || columns.size() == 1;
  std::vector<char> fitting;
  if (!is_settled && !std::ranges::all_of(sample, fits)) {
    for (const char delimiter : {';', '\t', '|'}) {
      CsvLayout other = layout;
      other.dialect.delimiter = delimiter;
      const Sample other_sample = readable_sample(head, other.dialect, options);
      if (adopt_header(other_sample, columns, other)) return other;
      if (std::ranges::count_if(other_sample, fits) > std::ranges::count_if(sample, fits))
        fitting.push_back(delimiter);
    }
  }
  if (fitting.size() == 1) {
    layout.dialect.delimiter = fitting.front();
    sample = readable_sample(head, layout.dialect, options);
  }
  if (!options.ignore_first_line && !options.ignore_parse_errors)
    refuse_other_header(sample, columns, options);
  if (options.ignore_first_line.value_or(false) && !sample.empty()) layout.header_size = sample.front().end;
  return layout;
}

}  // namespace

CsvLayout declared_layout(const Schema& columns, const CsvOptions& options) {
  CsvLayout layout{.dialect = options.dialect()};
  layout.decimal_comma = options.decimal_comma.value_or(false);
  for (size_t i = 0; i < columns.size(); ++i) layout.columns.emplace_back(i);
  return layout;
}

CsvLayout detect_layout(std::string_view head, const Schema& columns, const CsvOptions& options) {
  CsvLayout layout = detect_fields(head, columns, options);
  const std::string_view records = head.substr(layout.header_size);
  layout.dialect.spaced =
      has_spaced_fields(head.substr(0, layout.header_size), records, layout.dialect.delimiter);
  if (!options.decimal_comma) layout.decimal_comma = uses_decimal_commas(records, columns, layout, options);
  return layout;
}

}  // namespace weir
