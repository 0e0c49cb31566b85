#include "tests/sql/case_file.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/core.h>

#include "core/number_text.hpp"

namespace weir::test {

Lines split_unquoted(std::string_view text, char separator) {
  Lines parts{""};
  bool quoted = false;
  for (const char c : text) {
    if (c == '"') quoted = !quoted;
    if (c == separator && !quoted) {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  return parts;
}

CaseFile::CaseFile(std::string_view text) {
  constexpr std::string_view section_mark = "=== ";
  constexpr std::string_view field_mark = "-- ";
  std::string* section = nullptr;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    const std::string_view with_break = text.substr(0, line.size() + 1);
    text.remove_prefix(with_break.size());
    if (line.starts_with(section_mark)) {
      section = &sections_[std::string{line.substr(section_mark.size())}];
    } else if (section != nullptr) {
      *section += with_break;
    } else if (const size_t colon = line.find(": ");
               line.starts_with(field_mark) && colon != std::string::npos) {
      fields_[std::string{line.substr(0, colon).substr(field_mark.size())}] = line.substr(colon + 2);
    }
  }
  if (!sections_.contains("script") || !sections_.contains("expect")) {
    throw std::runtime_error{"a case needs a script, and an answer from benchmarks/record.py"};
  }
}

std::string CaseFile::field(const std::string& name) const {
  return fields_.contains(name) ? fields_.at(name) : "";
}

std::string CaseFile::set_up(const TemporaryFolder& folder) const {
  constexpr std::string_view file_mark = "file ";
  constexpr std::string_view placeholder = "${DIR}";
  for (const auto& [title, body] : sections_) {
    if (title.starts_with(file_mark)) write_file(folder / title.substr(file_mark.size()), body);
  }
  std::string script = sections_.at("script");
  for (size_t at = 0; (at = script.find(placeholder, at)) != std::string::npos;) {
    script.replace(at, placeholder.size(), folder.path());
  }
  return script;
}

SqlResult CaseFile::expected() const {
  Lines lines = split_unquoted(sections_.at("expect"), '\n');
  std::erase(lines, "");
  return {.header = lines.at(0), .changes = {lines.begin() + 1, lines.end()}};
}

SqlResult approximated(SqlResult result) {
  for (std::string& change : result.changes) {
    std::string rounded;
    for (const std::string& cell : split_unquoted(change, ',')) {
      const auto fraction = cell.find('.') == std::string::npos ? std::nullopt : parse_double(cell);
      rounded += (rounded.empty() ? "" : ",") + (fraction ? fmt::format("{:.9g}", *fraction) : cell);
    }
    change = rounded;
  }
  return result;
}

}  // namespace weir::test
