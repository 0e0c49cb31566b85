#include "sinks/jdbc.hpp"

#include "clients/jdbc/table.hpp"
#include "sinks/keyed_sink.hpp"

namespace weir {
namespace {

using jdbc::Cell;
using jdbc::Cells;

struct SinkOptions {
  jdbc::TableOptions common;
  KeyedSinkOptions sink;
  Options for_scans;
  Options for_lookups;

  void declare(OptionTable& table) {
    common.declare(table);
    sink.declare(table);
    table.add_group("scan.", for_scans);
    table.add_group("lookup.", for_lookups);
  }
};

class JdbcStore final : public KeyedStore {
public:
  explicit JdbcStore(std::shared_ptr<const jdbc::Table> table) : table_{std::move(table)} {}

  void apply(const Batch& changes) override {
    const Selection gone =
        changes.rows().filter([&](RowIndex row) { return is_retraction(changes.kind(row)); });
    const Selection kept = changes.rows().without(gone);
    begin_by_deleting(keys_of(changes, gone).bytes());
    // In pieces, so that the server works on one while the next is spelt.
    for (RowIndex first = 0; first < kept.size(); first += jdbc::most_inserted_at_once) {
      const Cells rows =
          table_->write_rows(changes.columns(), kept.slice(first, jdbc::most_inserted_at_once));
      insertion_.start(*connection_, Cells::list(rows.bytes()));
    }
    connection_->commit();
  }

  /// Two cells: the keys that have no row, and the rows of the others in the server's own words.
  std::string read_prior(const Batch& changes) override {
    Cells rows;
    const Cells keys = keys_of(changes, changes.rows());
    std::vector<bool> present(changes.rows().bound());
    for (const RowIndex position : search_.query(*connection_, Cells::list(keys.bytes()), rows))
      present[changes.rows()[position]] = true;
    Cells prior;
    const Selection absent = changes.rows().filter([&](RowIndex row) { return !present[row]; });
    prior.add({Cell::Kind::bytes, keys_of(changes, absent).bytes()});
    prior.add({Cell::Kind::bytes, rows.bytes()});
    return std::string{prior.bytes()};
  }

  void put_back(std::string_view prior) override {
    const std::vector<Cell> parts = Cells::list(prior);
    begin_by_deleting(parts.front().text);
    table_->insertion().start(*connection_, Cells::list(parts.back().text));
    connection_->commit();
  }

private:
  Cells keys_of(const Batch& changes, const Selection& rows) const {
    return table_->write_rows(changes.columns_at(table_->key()), rows);
  }

  // Deletes go first, since a row that goes may hold a unique value of one that comes.
  void begin_by_deleting(std::string_view keys) {
    connection_->begin();
    deletion_.start(*connection_, Cells::list(keys));
  }

  std::shared_ptr<const jdbc::Table> table_;
  std::unique_ptr<jdbc::Connection> connection_ = table_->connect();
  jdbc::BulkStatement insertion_ = table_->quick_insertion(*connection_);
  jdbc::BulkStatement deletion_ = table_->deletion();
  jdbc::BulkStatement search_ = table_->search(table_->key(), table_->all_columns());
};

}  // namespace

TableSink jdbc_sink(const std::shared_ptr<jvm::Machine>& machine, const TableSpec& table) {
  const auto options = read_options<SinkOptions>(table.options);
  const auto remote = std::make_shared<const jdbc::Table>(table, options.common, machine);
  return keyed_sink([remote](const TaskContext&) { return std::make_unique<JdbcStore>(remote); },
                    table.primary_key, options.sink);
}

}  // namespace weir
