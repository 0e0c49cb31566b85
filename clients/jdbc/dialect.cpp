#include "clients/jdbc/dialect.hpp"

#include <fmt/core.h>

#include "clients/value_text.hpp"
#include "core/number_text.hpp"
#include "core/secrets.hpp"
#include "core/time_text.hpp"
#include "core/wording.hpp"

namespace weir::jdbc {
namespace {

Cell::Kind kind_of(const Type& type) {
  if (type.is_integer()) return Cell::Kind::integer;
  if (type.is(TypeKind::decimal)) return Cell::Kind::decimal;
  if (type.is(TypeKind::boolean)) return Cell::Kind::boolean;
  return type.is_binary() ? Cell::Kind::bytes : Cell::Kind::text;
}

}  // namespace

std::string Server::name() const {
  if (driver.url.empty()) return fmt::format("{} at {}:{}", dialect->name(), host, port);
  // Any of a driver's parameters may be a secret.
  const std::string url = shown_value("url", driver.url);
  return fmt::format("{} at {}", dialect->name(), url.substr(0, url.find_first_of(";?")));
}

std::string Dialect::quote_table(std::string_view name) const {
  return joined(split_outside_quotes(name, '.'), ".",
                [&](std::string_view part) { return quote_column(part); });
}

void Dialect::write_cell(Cells& out, const Column& column, RowIndex row, const TimeZone& zone) const {
  if (column.is_null(row)) return out.add({Cell::Kind::null, {}});
  out.add_written(kind_of(column.type()), [&](std::string& text) { write_value(text, column, row, zone); });
}

void Dialect::write_value(std::string& out, const Column& column, RowIndex row, const TimeZone&) const {
  switch (column.type().kind()) {
    case TypeKind::boolean: out += column.at<bool>(row) ? '1' : '0'; break;
    // A server that compares as doubles finds a FLOAT only by all of its digits.
    case TypeKind::float32: append_double(out, column.at<double>(row)); break;
    case TypeKind::time: append_time(out, column.at<int64_t>(row), 3); break;
    default: append_plain(out, column, row);
  }
}

bool Dialect::read_value(ColumnBuilder& column, RowIndex row, std::string_view text,
                         const TimeZone& zone) const {
  return read_plain(column, row, text, zone);
}

std::vector<std::string_view> split_outside_quotes(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  size_t start = 0;
  bool quoted = false;
  int depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\') {
      ++i;
    } else if (text[i] == '"') {
      quoted = !quoted;
    } else if (!quoted && (text[i] == '{' || text[i] == '}')) {
      depth += text[i] == '{' ? 1 : -1;
    } else if (!quoted && depth == 0 && text[i] == separator) {
      parts.push_back(text.substr(start, i - start));
      start = i + 1;
    }
  }
  parts.push_back(text.substr(start));
  return parts;
}

std::string listed(size_t count, std::string_view separator, const std::function<std::string(size_t)>& item) {
  std::string text;
  for (size_t i = 0; i < count; ++i) text.append(i == 0 ? "" : separator).append(item(i));
  return text;
}

void ignore_parameters(OptionTable& table, std::initializer_list<const char*> names) {
  for (const char* name : names) table.add_custom(name, "", [](std::string_view) {});
}

}  // namespace weir::jdbc
