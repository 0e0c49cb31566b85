#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "weir/options.hpp"
#include "weir/sink.hpp"
#include "weir/source.hpp"
#include "weir/time_zone.hpp"

namespace weir {

class FormatRegistry;
struct TableLookup;

/// A table as its connector sees it.
struct TableSpec {
  std::string name;
  /// The physical columns.
  Schema columns;
  std::vector<int> primary_key;
  std::vector<int> partition_key;
  /// All but `connector`.
  Options options;
  TimeZone zone;
  bool batch_mode = false;
  std::shared_ptr<const FormatRegistry> formats;
  /// The session's, as they were given.
  Options settings;
  /// Tells apart tables of one name: the catalog and the database, as SQL writes them.
  std::string database;
};

/// Which parts of a value a query reads.
struct FieldUse {
  bool used = true;
  /// Of a ROW that is read in part, one per field; otherwise empty.
  std::vector<FieldUse> fields;

  const FieldUse& field(size_t index) const { return fields.empty() ? *this : fields[index]; }
};

/// Compares a physical column with a constant of the same storage, which is not NULL.
struct ColumnTest {
  enum class Kind : uint8_t { less, at_most, equal, at_least, greater };

  int column;
  Kind kind;
  Column value;
};

/// Whether a query may want rows of the partitions whose first key columns have these constants. Thread-safe.
using PartitionTest = std::function<bool(std::span<const Column>)>;

/// A scan's batches hold every physical column, then the metadata asked for. A column or field that is
/// not used keeps its place, but may be a constant NULL.
struct ScanRequest {
  /// Of the physical columns, taken as one ROW.
  FieldUse columns;
  /// Some of `TableSource::metadata`.
  Schema metadata;
  /// A decimal with more digits than its column holds is NULL, and no error.
  bool overflow_is_null = false;
  /// Rows that fail one of these may be left out. Those that are sent are tested again.
  std::vector<ColumnTest> tests;
  /// Likewise for whole partitions. Unset if the query wants them all.
  PartitionTest may_hold_rows;
};

struct TableSource {
  /// Without `-U`, updates and deletes go by the primary key, and a delete may carry nothing else.
  ChangeSet changes = ChangeSet::inserts();
  /// The metadata that can be read, by key.
  Schema metadata;
  /// Unset if rows can only be looked up.
  std::function<Source(const ScanRequest&)> scan;
  /// Whether it has a use for `ScanRequest::tests`.
  bool takes_tests = false;
  /// Set if rows can be found by key: see `lookup.hpp`.
  std::shared_ptr<const TableLookup> lookup;
  /// The columns by which it can leave out partitions, outermost first.
  std::vector<int> partition_key;
};

/// A sink's batches hold every physical column, then the metadata given.
struct WriteRequest {
  /// Some of `TableSink::metadata`.
  Schema metadata;
  ChangeSet changes = ChangeSet::inserts();
  bool overwrite = false;
  /// The columns of a PARTITION clause, with their values as text.
  std::vector<std::pair<std::string, std::string>> static_partition;
  /// Letters and digits that tell this run of this INSERT from all others. Each node of a job plans the
  /// INSERT for itself, and is given the same.
  std::string tag;
};

struct TableSink {
  /// `upserts()` applies changes by the primary key, and needs one.
  ChangeSet accepts = ChangeSet::inserts();
  /// Of a sink that accepts `-U`: whether it does as well without, so that none need be made for it.
  bool ignores_update_before = false;
  bool can_overwrite = false;
  /// The metadata that can be written, by key.
  Schema metadata;
  std::optional<int> parallelism;
  std::function<Sink(const WriteRequest&)> write;
  /// Stands for the primary key of a table that declares none, if the store itself has a key.
  std::vector<int> implied_key;
  /// Whether its writers need the watermark, which is otherwise not made for them.
  bool reads_watermark = false;
};

/// What `'connector' = 'name'` stands for. Its functions check options, and touch no server or file:
/// that is left to the enumerators, readers and writers. Either is unset if the connector cannot do it.
struct Connector {
  std::string name;
  std::function<TableSource(const TableSpec&)> source;
  std::function<TableSink(const TableSpec&)> sink;
};

}  // namespace weir
