#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "clients/jvm/channel.hpp"
#include "clients/jvm/jars.hpp"
#include "clients/jvm/machine.hpp"
#include "weir/connector.hpp"

/// Apache Kudu, through its Java client.
namespace weir::kudu {

using cells::Cell;
using cells::Cells;

/// What a table needs for both reading and writing.
struct TableOptions {
  std::string masters;
  std::optional<std::string> table_name;
  std::optional<std::string> hash_columns;
  int hash_partitions = 3;
  int replicas = 3;
  Duration timeout{30'000};
  int64_t rows_per_tablet = 0;

  void declare(OptionTable& table);
};

/// A table as it was declared, and its rows as cells. Columns are named by their position.
class Table {
public:
  /// Throws if Kudu lacks the type of a column, or if there are no jars.
  Table(const TableSpec& spec, TableOptions options, std::shared_ptr<jvm::Machine> machine);

  /// A channel to KuduService.java. It creates the table if that is missing and has a primary key.
  std::unique_ptr<jvm::Channel> open() const;

  const TableOptions& options() const { return options_; }
  const TimeZone& zone() const { return zone_; }
  /// In the order of the columns, as Kudu has it.
  const std::vector<int>& key() const { return key_; }
  std::vector<int> all_columns() const;

  void write_value(Cells& out, const Column& column, RowIndex row) const;
  /// `cells` hold `columns` of so many rows. The table's other columns are NULL.
  Batch read_rows(std::span<const Cell> cells, std::span<const int> columns, RowIndex rows) const;

private:
  std::vector<std::string> hash_columns() const;
  std::string server_name() const { return "Kudu at " + options_.masters; }

  TableOptions options_;
  std::string name_;
  Schema columns_;
  std::vector<int> key_;
  TimeZone zone_;
  jvm::Jars jars_;
  std::shared_ptr<jvm::Machine> machine_;
};

/// The rows that keys have found.
struct Found {
  /// Row after row.
  std::vector<Cell> cells;
  /// For each row, the position of its key.
  std::vector<RowIndex> keys;
  /// Holds the cells' text.
  jvm::Answer answer;
};

/// Reads `columns` of the rows whose columns `by` equal one of the `keys`, which has only those.
Found find(const Table& table, jvm::Channel& channel, std::span<const int> by, const Batch& keys,
           std::span<const int> columns);

}  // namespace weir::kudu
