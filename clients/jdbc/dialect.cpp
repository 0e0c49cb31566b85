#include "clients/jdbc/dialect.hpp"

#include <fmt/core.h>

#include "clients/value_text.hpp"
#include "core/number_text.hpp"
#include "core/time_text.hpp"

namespace weir::jdbc {

std::string Server::name() const { return fmt::format("{} at {}:{}", dialect->name(), host, port); }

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

std::string listed(size_t count, std::string_view separator, const std::function<std::string(size_t)>& item) {
  std::string text;
  for (size_t i = 0; i < count; ++i) text.append(i == 0 ? "" : separator).append(item(i));
  return text;
}

void ignore_parameters(OptionTable& table, std::initializer_list<const char*> names) {
  for (const char* name : names) table.add_custom(name, "", [](std::string_view) {});
}

}  // namespace weir::jdbc
