#include "sources/jdbc/scan.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "core/errors.hpp"
#include "core/hash.hpp"

namespace weir::jdbc {
namespace {

constexpr size_t chunk_bytes = 1 << 20;
/// After this a chunk ends, even without rows, so that the job can take a checkpoint or stop.
constexpr Millis patience = 50;

struct Query {
  std::string sql;
  Cells parameters;
  size_t conditions = 0;

  /// The caller adds the parameter.
  void add_condition(const Dialect& dialect, std::string_view column, std::string_view comparison,
                     const Type& type) {
    sql += fmt::format(" {} {} {} {}", conditions == 0 ? "WHERE" : "AND", column, comparison,
                       dialect.comparand(conditions, type));
    ++conditions;
  }
};

/// Each query is a split.
struct Plan {
  std::shared_ptr<const Table> table;
  std::vector<int> columns;
  std::map<std::string, Query> queries;
  ScanOptions options;
};

Query whole_query(const Table& table, std::span<const int> columns, std::span<const ColumnTest> tests) {
  constexpr std::array comparisons = {"<", "<=", "=", ">=", ">"};
  Query query{table.select(std::nullopt, columns)};
  for (const auto& [column, kind, value] : tests) {
    // A server has its own order of text, and its own idea of floating-point equality.
    const Type& type = value.type();
    const bool is_text_equality = type.is_text() && kind == ColumnTest::Kind::equal;
    if (!table.dialect().compares(type) && !is_text_equality) continue;
    query.add_condition(table.dialect(), table.quoted(column), comparisons.at(static_cast<size_t>(kind)),
                        type);
    table.write_value(query.parameters, value, 0);
  }
  return query;
}

// Each range ends just before the next, so that no fraction falls between two.
std::map<std::string, Query> partitioned(const Query& whole, const Dialect& dialect,
                                         const ScanOptions& options) {
  if (!options.partition_column) return {{"all rows", whole}};
  const std::string column = dialect.quote_column(*options.partition_column);
  const Int128 values = Int128{*options.upper_bound} - *options.lower_bound + 1;
  const Int128 count = std::min<Int128>(*options.partitions, values);
  const auto start_of = [&](Int128 range) {
    return static_cast<int64_t>(*options.lower_bound + (values * range / count));
  };
  std::map<std::string, Query> queries;
  for (Int128 range = 0; range < count; ++range) {
    const bool is_last = range + 1 == count;
    const std::string first = std::to_string(start_of(range));
    const std::string bound = std::to_string(is_last ? *options.upper_bound : start_of(range + 1));
    Query& query = queries[fmt::format("{} from {} to {}", *options.partition_column, first, bound)] = whole;
    query.add_condition(dialect, column, ">=", Type::bigint());
    query.parameters.add({Cell::Kind::integer, first});
    query.add_condition(dialect, column, is_last ? "<=" : "<", Type::bigint());
    query.parameters.add({Cell::Kind::integer, bound});
  }
  return queries;
}

/// A query has no position to go back to. So it is run again, and the rows that were read are passed over,
/// provided that they are the same.
struct Progress {
  uint64_t rows = 0;
  /// The sum of their hashes, so that their order does not count.
  Hash digest = 0;

  friend bool operator==(Progress, Progress) = default;
};

class QueryReader final : public SplitReader {
public:
  QueryReader(std::shared_ptr<const Plan> plan, const Split& split, RowIndex max_rows)
      : plan_{std::move(plan)},
        max_rows_{max_rows},
        connection_{plan_->table->connect_to_scan(plan_->options.fetch_size, plan_->options.auto_commit)} {
    const auto query = plan_->queries.find(split.name);
    if (query == plan_->queries.end()) throw cannot_resume();
    connection_->query(query->second.sql, Cells::list(query->second.parameters.bytes()));
    if (split.position.size() == sizeof(Progress)) start_ = load<Progress>(split.position.data());
  }

  std::optional<Chunk> fetch() override {
    if (!skip_to_start()) return Chunk{.position = std::string{bytes_of(start_)}};
    const auto cells = std::make_shared<Cells>();
    RowIndex rows = 0;
    bool more = true;
    while (rows < max_rows_ && cells->bytes().size() < chunk_bytes && connection_->await_row(patience) &&
           (more = read_row(*cells)))
      ++rows;
    Chunk chunk{.position = std::string{bytes_of(progress_)}, .ends_split = !more};
    if (rows > 0) {
      chunk.decode = [plan = plan_, cells, rows] {
        return plan->table->read_rows(Cells::list(cells->bytes()), plan->columns, rows);
      };
    }
    return chunk;
  }

private:
  bool read_row(Cells& out) {
    const size_t start = out.bytes().size();
    if (!connection_->read_row(out)) return false;
    ++progress_.rows;
    progress_.digest += hash_bytes(out.bytes().substr(start));
    return true;
  }

  /// False if the rows are slow to come.
  bool skip_to_start() {
    for (Cells row; progress_.rows < start_.rows; row.clear()) {
      if (!connection_->await_row(patience)) return false;
      if (!read_row(row) || (progress_.rows == start_.rows && progress_ != start_)) throw cannot_resume();
    }
    return true;
  }

  Error cannot_resume() const {
    return input_error(
               "the scan of table `{}` cannot resume: it no longer starts with the rows that were read",
               plan_->table->name())
        .hint("run the job afresh, without its checkpoints");
  }

  std::shared_ptr<const Plan> plan_;
  RowIndex max_rows_;
  std::unique_ptr<Connection> connection_;
  Progress start_;
  Progress progress_;
};

class ScanReader final : public SourceReader {
public:
  ScanReader(std::shared_ptr<const Plan> plan, RowIndex max_rows)
      : plan_{std::move(plan)}, max_rows_{max_rows} {}

  std::unique_ptr<SplitReader> open(const Split& split) override {
    return std::make_unique<QueryReader>(plan_, split, max_rows_);
  }

private:
  std::shared_ptr<const Plan> plan_;
  RowIndex max_rows_;
};

class QueryEnumerator final : public SplitEnumerator {
public:
  explicit QueryEnumerator(std::shared_ptr<const Plan> plan) : plan_{std::move(plan)} {}

  std::vector<Split> discover(Round) override {
    std::vector<Split> splits;
    splits.reserve(plan_->queries.size());
    for (const auto& [name, query] : plan_->queries) splits.push_back({name});
    return splits;
  }

private:
  std::shared_ptr<const Plan> plan_;
};

}  // namespace

void ScanOptions::declare(OptionTable& table) {
  table.add("scan.partition.column", partition_column).doc("A numeric column by which to split the scan.");
  table.add("scan.partition.num", partitions).at_least(1).at_most(UINT16_MAX).doc("Into how many ranges.");
  table.add("scan.partition.lower-bound", lower_bound).doc("The least value to read.");
  table.add("scan.partition.upper-bound", upper_bound).doc("The greatest value to read.");
  table.add("scan.fetch-size", fetch_size)
      .doc("How many rows a driver fetches at once. 0: 1,000. Without a driver, rows are always streamed.");
  table.add("scan.auto-commit", auto_commit).doc("`false` has a driver scan within a transaction.");
}

void ScanOptions::check(const Schema& columns) const {
  if (!partition_column && !partitions && !lower_bound && !upper_bound) return;
  if (!partition_column || !partitions || !lower_bound || !upper_bound)
    throw Error{"'scan.partition.column', '.num', '.lower-bound' and '.upper-bound' go together"};
  if (*lower_bound > *upper_bound) throw Error{"'scan.partition.lower-bound' is above the upper bound"};
  const auto column = std::ranges::find(columns, *partition_column, &Field::name);
  if (column != columns.end() && !column->type.is_numeric())
    throw input_error("the partition column `{}` must be numeric, not {}", column->name,
                      column->type.to_string());
}

Source scan(std::shared_ptr<const Table> table, const ScanOptions& options, const ScanRequest& request) {
  std::vector<int> columns = table->all_columns();
  std::erase_if(columns, [&](int column) { return !request.columns.field(column).used; });
  auto queries = partitioned(whole_query(*table, columns, request.tests), table->dialect(), options);
  const auto plan =
      std::make_shared<const Plan>(Plan{std::move(table), std::move(columns), std::move(queries), options});
  return {
      .make_enumerator = [plan](const TaskContext&) { return std::make_unique<QueryEnumerator>(plan); },
      .make_reader =
          [plan](const TaskContext& context) { return std::make_unique<ScanReader>(plan, context.max_rows); },
      .blocks = true};
}

}  // namespace weir::jdbc
