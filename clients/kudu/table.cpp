#include "clients/kudu/table.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "clients/cells/rows.hpp"
#include "clients/jvm/values.hpp"
#include "core/ascii.hpp"
#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "core/number_text.hpp"

namespace weir::kudu {
namespace {

constexpr std::string_view needed_jars = "the jars kudu-client, async and slf4j-api";

/// By the name of its `org.apache.kudu.Type`. Empty if there is none.
std::string_view stored_type(const Type& type) {
  if (type.is_text()) return "STRING";
  if (type.is_binary()) return "BINARY";
  if (type.is_timestamp()) return type.precision() <= 6 ? "UNIXTIME_MICROS" : "";
  switch (type.kind()) {
    case TypeKind::boolean: return "BOOL";
    case TypeKind::tinyint: return "INT8";
    case TypeKind::smallint: return "INT16";
    case TypeKind::integer:
    case TypeKind::time: return "INT32";
    case TypeKind::bigint: return "INT64";
    case TypeKind::decimal: return "DECIMAL";
    case TypeKind::float32: return "FLOAT";
    case TypeKind::float64: return "DOUBLE";
    case TypeKind::date: return "DATE";
    default: return "";
  }
}

}  // namespace

void TableOptions::declare(OptionTable& table) {
  table.add("masters", masters).required().doc("The masters, as `host:port` with commas between.");
  table.add("table-name", table_name).doc("The table's name in Kudu. Unset: its name here.");
  table.add("hash-columns", hash_columns)
      .doc("For a new table: the key columns that are hashed, with commas between. Unset: all.");
  table.add("hash-partitions", hash_partitions).at_least(2).doc("For a new table: how many tablets.");
  table.add("replicas", replicas).at_least(1).doc("For a new table: how many copies of each.");
  table.add("scan.row-size", rows_per_tablet)
      .at_least(0)
      .doc("The most rows to scan of each tablet. 0: all.");
  table.add("sink.operation-timeout", timeout)
      .at_least(1)
      .at_most(millis_per_day)
      .doc("How long to wait for Kudu, in scans and lookups too.");
}

Table::Table(const TableSpec& spec, TableOptions options, std::shared_ptr<jvm::Machine> machine)
    : options_{std::move(options)},
      name_{options_.table_name.value_or(spec.name)},
      columns_{spec.columns},
      key_{spec.primary_key},
      zone_{spec.zone},
      jars_{jvm::Jars::from(spec.settings)},
      machine_{std::move(machine)} {
  std::ranges::sort(key_);
  if (columns_.empty()) throw Error{"it has no physical columns"};
  for (const Field& column : columns_) {
    if (stored_type(column.type).empty())
      throw input_error("Kudu has no type for the column `{}`, which is {}", column.name,
                        column.type.to_string());
  }
  for (const std::string& name : hash_columns()) {
    if (!key_.empty() &&
        std::ranges::none_of(key_, [&](int column) { return columns_[column].name == name; }))
      throw input_error("the hash column `{}` is not in the primary key", name);
  }
  if (jars_.empty()) throw Error{"it needs Kudu's Java client"}.hint(jars_.advice(needed_jars));
}

std::vector<std::string> Table::hash_columns() const {
  std::vector<std::string> names;
  if (options_.hash_columns) {
    for (const auto name : std::views::split(*options_.hash_columns, ','))
      names.emplace_back(ascii::trim({name.begin(), name.end()}));
  } else {
    for (const int column : key_) names.push_back(columns_[column].name);
  }
  return names;
}

// The channel needs no time-out, since Kudu's client has its own.
std::unique_ptr<jvm::Channel> Table::open() const {
  jvm::Request request{"open"};
  request.text(options_.masters).integer(options_.timeout.millis).text(name_);
  request.integer(options_.replicas).integer(options_.hash_partitions).list(hash_columns());
  for (const int column : all_columns()) {
    const auto& [name, type] = columns_[column];
    request.text(name).text(type.to_string()).integer(static_cast<int>(jvm::kind_of(type)));
    request.text(stored_type(type)).integer(type.precision()).integer(type.scale());
    request.boolean(std::ranges::binary_search(key_, column)).boolean(type.nullable());
  }
  auto channel = std::make_unique<jvm::Channel>(machine_->running(jars_.files()),
                                                jvm::Channel::Peer{server_name(), jars_.advice(needed_jars)});
  channel->call(request);
  return channel;
}

std::vector<int> Table::all_columns() const {
  std::vector<int> all(columns_.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

void Table::write_value(Cells& out, const Column& column, RowIndex row) const {
  jvm::write_cell(out, column, row, zone_);
}

Batch Table::read_rows(std::span<const Cell> cells, std::span<const int> columns, RowIndex rows) const {
  const auto read = [this](ColumnBuilder& column, RowIndex row, std::string_view text) {
    return jvm::read_value(column, row, text, zone_);
  };
  return cells::read_rows(columns_, columns, cells, rows, read, server_name());
}

Found find(const Table& table, jvm::Channel& channel, std::span<const int> by, const Batch& keys,
           std::span<const int> columns) {
  jvm::Request request{"find"};
  request.list(by).list(columns);
  for (const RowIndex row : keys.rows()) {
    for (const Column& column : keys.columns()) table.write_value(request.cells(), column, row);
  }
  Found found{.answer = channel.call(request)};
  for (auto rest = found.answer.cells(); !rest.empty(); rest = rest.subspan(1 + columns.size())) {
    found.keys.push_back(static_cast<RowIndex>(parse_integer(rest.front().text).value()));
    std::ranges::copy(rest.subspan(1, columns.size()), std::back_inserter(found.cells));
  }
  return found;
}

}  // namespace weir::kudu
