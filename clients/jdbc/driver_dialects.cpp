#include <algorithm>

#include <fmt/core.h>

#include "clients/jdbc/driver_connection.hpp"
#include "clients/jvm/values.hpp"
#include "clients/value_text.hpp"
#include "core/sql_text.hpp"
#include "core/wording.hpp"

namespace weir::jdbc {
namespace {

/// Standard SQL, through a driver. It upserts as Flink does where it knows no better: UPDATE, or else INSERT.
class DriverDialect : public Dialect {
public:
  std::string_view name() const override { return "the database"; }
  std::unique_ptr<Connection> connect(const Server& server) const override {
    return connect_by_driver(server);
  }

  // Flink does not quote, so the database folds its names, unless they bring their own quotes.
  std::string quote_column(std::string_view name) const override {
    return is_enclosed(name, '"', '"') ? enclose(inside(name), '"') : enclose(name, '`');
  }
  std::string placeholder(size_t index) const override { return fmt::format("?{}", index); }

  bool batches() const override { return true; }
  std::string upsert(const InsertParts& parts) const override {
    const std::string& first = parts.columns[parts.key.front()];
    return fmt::format("UPDATE {} SET {} WHERE {}; {}", parts.table,
                       parts.others.empty() ? first + " = " + first : equalities(parts, parts.others, ", "),
                       equalities(parts, parts.key, " AND "), parts.insert);
  }

  bool supports(const Type& type) const override { return is_plain(type); }

  // Whichever side has no zone is taken to be in UTC, so that what is written is read back.
  void write_cell(Cells& out, const Column& column, RowIndex row, const TimeZone&) const override {
    jvm::write_cell(out, column, row, utc_);
  }
  bool read_value(ColumnBuilder& column, RowIndex row, std::string_view text,
                  const TimeZone&) const override {
    return jvm::read_value(column, row, text, utc_);
  }

protected:
  std::string equalities(const InsertParts& parts, std::span<const int> columns, std::string_view separator,
                         std::string_view prefix = "") const {
    return joined(columns, separator, [&](int column) {
      return fmt::format("{}{} = {}", prefix, parts.columns[column], placeholder(column));
    });
  }

private:
  TimeZone utc_;
};

class DerbyDialect final : public DriverDialect {
public:
  std::string_view name() const override { return "Derby"; }

  // Derby would convert the parameter to the column's type first, and so cut it or refuse it.
  std::string comparand(size_t index, const Type& type) const override {
    if (!type.is_exact_numeric()) return placeholder(index);
    if (type.is_integer()) return fmt::format("CAST({} AS BIGINT)", placeholder(index));
    return fmt::format("CAST({} AS DECIMAL({}, {}))", placeholder(index), most_digits,
                       std::min(type.scale(), most_digits));
  }

  bool supports(const Type& type) const override {
    return is_plain(type) && !type.is(TypeKind::timestamp_ltz);
  }

private:
  static constexpr int most_digits = 31;
};

class OracleDialect final : public DriverDialect {
public:
  std::string_view name() const override { return "Oracle"; }

  // Each parameter stands beside its column, which gives it a type.
  std::string upsert(const InsertParts& parts) const override {
    const auto parameter = [this](size_t column) { return placeholder(column); };
    return fmt::format("MERGE INTO {} t USING DUAL ON ({}){} WHEN NOT MATCHED THEN INSERT ({}) VALUES ({})",
                       parts.table, equalities(parts, parts.key, " AND ", "t."),
                       parts.others.empty()
                           ? ""
                           : " WHEN MATCHED THEN UPDATE SET " + equalities(parts, parts.others, ", ", "t."),
                       joined(parts.columns, ", "), listed(parts.columns.size(), ", ", parameter));
  }
};

class SqliteDialect final : public DriverDialect {
public:
  std::string_view name() const override { return "SQLite"; }

  // It keeps a date or time as text or as a number, as each writer likes, and puts all numbers before text.
  bool compares(const Type& type) const override { return type.is_exact_numeric(); }
};

}  // namespace

const Dialect& driver_dialect() {
  static const DriverDialect dialect;
  return dialect;
}

const Dialect& derby_dialect() {
  static const DerbyDialect dialect;
  return dialect;
}

const Dialect& oracle_dialect() {
  static const OracleDialect dialect;
  return dialect;
}

const Dialect& sqlite_dialect() {
  static const SqliteDialect dialect;
  return dialect;
}

}  // namespace weir::jdbc
