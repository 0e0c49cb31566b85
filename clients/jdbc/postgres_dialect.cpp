#include <cstdlib>

#include <fmt/core.h>

#include "clients/jdbc/postgres_arrays.hpp"
#include "clients/jdbc/postgres_connection.hpp"
#include "clients/value_text.hpp"
#include "core/ascii.hpp"
#include "core/hex.hpp"
#include "core/sql_text.hpp"
#include "core/time_text.hpp"
#include "core/wording.hpp"

namespace weir::jdbc {
namespace {

std::string unquoted_element(std::string_view element) {
  if (!is_enclosed(element, '"', '"')) return std::string{element};
  std::string text;
  for (size_t i = 1; i + 1 < element.size(); ++i) text += element[element[i] == '\\' ? ++i : i];
  return text;
}

/// With the zone's offset, which counts only if the server's column holds instants.
void append_zoned(std::string& out, Timestamp time, const Type& type, const TimeZone& zone) {
  const bool is_instant = type.is(TypeKind::timestamp_ltz);
  const Timestamp local = is_instant ? zone.to_local(time) : time;
  const Millis offset = local.millis - (is_instant ? time : zone.to_instant(time)).millis;
  append_timestamp(out, local, type.precision());
  out += offset < 0 ? '-' : '+';
  append_time(out, std::abs(offset), 0);
}

bool read_bytes(ColumnBuilder& column, RowIndex row, std::string_view text) {
  if (!text.starts_with("\\x")) return false;
  std::string bytes;
  for (size_t i = 2; i < text.size(); i += 2) {
    const auto byte = hex::parse(text.substr(i), 2);
    if (!byte) return false;
    bytes += static_cast<char>(*byte);
  }
  column.set_text(row, bytes);
  return true;
}

class PostgresDialect final : public NativeDialect {
public:
  std::string_view name() const override { return "PostgreSQL"; }
  int default_port() const override { return 5432; }
  void check_parameters(const Options& parameters) const override {
    read_options<PostgresParameters>(parameters);
  }
  std::unique_ptr<Connection> connect(const Server& server) const override {
    return connect_to_postgres(server);
  }

  // Flink does not quote, so the server folds its names to lower case, unless they bring their own quotes.
  std::string quote_column(std::string_view name) const override {
    return enclose(is_enclosed(name, '"', '"') ? std::string{inside(name)} : ascii::lower(name), '"');
  }
  std::string placeholder(size_t index) const override { return fmt::format("${}", index + 1); }

  std::string upsert(const InsertParts& parts) const override {
    const auto name = [&](int column) { return parts.columns[column]; };
    const auto assignment = [&](int column) { return fmt::format("{0} = EXCLUDED.{0}", name(column)); };
    return fmt::format(
        "{} ON CONFLICT ({}) DO {}", parts.insert, joined(parts.key, ", ", name),
        parts.others.empty() ? "NOTHING" : "UPDATE SET " + joined(parts.others, ", ", assignment));
  }

  std::optional<ArrayRows> array_rows(Connection& connection, const std::string& quoted_table,
                                      const Schema& columns) const override {
    return unnested_rows(connection, quoted_table, columns);
  }

  bool supports(const Type& type) const override {
    return type.is(TypeKind::array) ? supports(type.element()) : is_plain(type);
  }

  void write_value(std::string& out, const Column& column, RowIndex row,
                   const TimeZone& zone) const override {
    const Type& type = column.type();
    if (type.is(TypeKind::array)) return write_array(out, column.child(0), column.at<ListRef>(row), zone);
    if (type.is_timestamp()) return append_zoned(out, column.at<Timestamp>(row), type, zone);
    if (!type.is_binary()) return Dialect::write_value(out, column, row, zone);
    out += "\\x";
    for (const char byte : column.at<StringRef>(row).view()) out += hex::lower(byte);
  }

  bool read_value(ColumnBuilder& column, RowIndex row, std::string_view text,
                  const TimeZone& zone) const override {
    if (column.type().is(TypeKind::array)) return read_array(column, row, text, zone);
    if (column.type().is_binary()) return read_bytes(column, row, text);
    return Dialect::read_value(column, row, text, zone);
  }

private:
  void write_array(std::string& out, const Column& elements, ListRef list, const TimeZone& zone) const {
    std::string text;
    out += '{';
    for (RowIndex row = list.first; row < list.end(); ++row) {
      if (row > list.first) out += ',';
      if (elements.is_null(row)) {
        out += "NULL";
      } else if (elements.type().is(TypeKind::array)) {
        write_value(out, elements, row, zone);
      } else {
        text.clear();
        write_value(text, elements, row, zone);
        append_quoted_element(out, text);
      }
    }
    out += '}';
  }

  bool read_array(ColumnBuilder& column, RowIndex row, std::string_view text, const TimeZone& zone) const {
    // An array that does not count from 1 starts with its bounds: `[0:1]={a,b}`.
    if (text.starts_with('[')) text.remove_prefix(text.find('=') + 1);
    if (!is_enclosed(text, '{', '}')) return false;
    const auto parts =
        text == "{}" ? std::vector<std::string_view>{} : split_outside_quotes(inside(text), ',');
    RowIndex next = column.set_list(row, static_cast<RowIndex>(parts.size())).first;
    ColumnBuilder& elements = column.child(0);
    for (const std::string_view part : parts) {
      if (part == "NULL" && !elements.type().nullable()) return false;
      if (part == "NULL") {
        elements.set_null(next++);
      } else if (!read_value(elements, next++, unquoted_element(part), zone)) {
        return false;
      }
    }
    return true;
  }
};

}  // namespace

const NativeDialect& postgres_dialect() {
  static const PostgresDialect dialect;
  return dialect;
}

}  // namespace weir::jdbc
