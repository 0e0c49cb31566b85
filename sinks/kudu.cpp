#include "sinks/kudu.hpp"

#include "clients/kudu/table.hpp"
#include "sinks/keyed_sink.hpp"

namespace weir {
namespace {

struct SinkOptions {
  kudu::TableOptions common;
  KeyedSinkOptions sink;
  Options for_lookups;
  // These have no effect: the writer decides when to flush, an upsert finds no duplicate, and a delete may
  // miss.
  std::string flush_mode;
  bool ignores = false;

  void declare(OptionTable& table) {
    common.declare(table);
    sink.declare(table);
    table.add_group("lookup.", for_lookups);
    table.add("sink.max-buffer-size", sink.limits.rows).at_least(1);
    table.add("sink.flush-interval", sink.interval);
    table.add("sink.flush-mode", flush_mode);
    table.add("sink.ignore-not-found", ignores);
    table.add("sink.ignore-duplicate", ignores);
  }
};

class KuduStore final : public KeyedStore {
public:
  explicit KuduStore(std::shared_ptr<const kudu::Table> table) : table_{std::move(table)} {}

  void apply(const Batch& changes) override {
    jvm::Request request{"write"};
    for (const RowIndex row : changes.rows())
      add_change(request, changes, row, !is_retraction(changes.kind(row)));
    channel_->call(request);
  }

  /// The request that puts it back.
  std::string read_prior(const Batch& changes) override {
    const Batch keys{changes.columns_at(table_->key()), changes.rows()};
    const kudu::Found found = find(*table_, *channel_, table_->key(), keys, columns_);
    jvm::Request request{"write"};
    std::vector<bool> present(changes.size());
    for (size_t i = 0; i < found.keys.size(); ++i) {
      present[found.keys[i]] = true;
      request.boolean(true).add(std::span{found.cells}.subspan(i * columns_.size(), columns_.size()));
    }
    for (RowIndex i = 0; i < changes.size(); ++i) {
      if (!present[i]) add_change(request, changes, changes.rows()[i], false);
    }
    return std::string{request.bytes()};
  }

  void put_back(std::string_view prior) override {
    const std::vector<kudu::Cell> cells = kudu::Cells::list(prior);
    channel_->call(jvm::Request{cells.front().text}.add(std::span{cells}.subspan(1)));
  }

private:
  void add_change(jvm::Request& request, const Batch& changes, RowIndex row, bool stays) const {
    request.boolean(stays);
    for (const int column : stays ? columns_ : table_->key())
      table_->write_value(request.cells(), changes.column(column), row);
  }

  std::shared_ptr<const kudu::Table> table_;
  std::vector<int> columns_ = table_->all_columns();
  std::unique_ptr<jvm::Channel> channel_ = table_->open();
};

}  // namespace

TableSink kudu_sink(const std::shared_ptr<jvm::Machine>& machine, const TableSpec& table) {
  const auto options = read_options<SinkOptions>(table.options);
  const auto remote = std::make_shared<const kudu::Table>(table, options.common, machine);
  return keyed_sink([remote](const TaskContext&) { return std::make_unique<KuduStore>(remote); },
                    table.primary_key, options.sink);
}

}  // namespace weir
