#include "sinks/redis.hpp"

#include <numeric>
#include <utility>

#include "clients/redis/client.hpp"
#include "clients/redis/layout.hpp"
#include "core/errors.hpp"
#include "core/wording.hpp"
#include "sinks/keyed_sink.hpp"

namespace weir {
namespace {

constexpr size_t bytes_sent_ahead = size_t{64} << 10U;

struct SinkOptions {
  redis::TableOptions common;
  KeyedSinkOptions sink;
  Options for_lookups;

  void declare(OptionTable& table) {
    common.declare(table);
    sink.declare(table);
    table.add_group("lookup.", for_lookups);
  }
};

class RedisStore final : public KeyedStore {
public:
  RedisStore(const TableSpec& table, const redis::TableOptions& options,
             std::unique_ptr<redis::Client> client, const TaskContext& context)
      : columns_{table.columns},
        client_{std::move(client)},
        layout_{redis::make_layout(table, options)},
        notify_{context.notify},
        speller_{columns_.size()},
        positions_(columns_.size()) {
    std::iota(positions_.begin(), positions_.end(), 0);
  }

  void apply(const Batch& changes) override {
    redis::Commands commands;
    for (const RowIndex row : changes.rows()) {
      const redis::Row& texts = spell(changes, row);
      if (is_retraction(changes.kind(row))) {
        layout_->erase(commands, texts);
      } else if (!layout_->put(commands, texts)) {
        report_empty_row(texts);
      }
      if (commands.bytes().size() >= bytes_sent_ahead) client_->write_ahead(std::exchange(commands, {}));
    }
    client_->write(commands);
  }

  /// The commands that put it back.
  std::string read_prior(const Batch& changes) override {
    redis::Commands questions;
    for (const RowIndex row : changes.rows()) layout_->ask(questions, spell(changes, row));
    const std::vector<redis::Reply> replies = client_->read(questions);
    redis::Commands prior;
    for (size_t i = 0; i < replies.size(); ++i)
      layout_->restore(prior, *replies[i], spell(changes, changes.rows()[i]));
    return prior.saved();
  }

  void put_back(std::string_view prior) override { client_->write(redis::Commands::from_saved(prior)); }

private:
  redis::Row& spell(const Batch& changes, RowIndex row) {
    redis::Row& texts = speller_.spell(changes, row, positions_);
    for (const int index : layout_->key()) {
      if (!texts[index]) throw input_error("`{}` is NULL, which Redis cannot hold", columns_[index].name);
    }
    return texts;
  }

  void report_empty_row(const redis::Row& row) {
    if (std::exchange(reported_empty_row_, true)) return;
    notify_(
        fmt::format("Redis has no empty hashes and no NULL, so the row {} and any other that is NULL but for "
                    "its key will be absent",
                    quoted_excerpt(joined(layout_->key(), ", ", [&](int index) { return *row[index]; }))));
  }

  Schema columns_;
  std::unique_ptr<redis::Client> client_;
  std::unique_ptr<redis::Layout> layout_;
  std::function<void(std::string)> notify_;
  redis::RowSpeller speller_;
  std::vector<int> positions_;
  bool reported_empty_row_ = false;
};

}  // namespace

TableSink redis_sink(const TableSpec& table) {
  const auto options = read_options<SinkOptions>(table.options);
  const auto make_store = [table, common = options.common,
                           connect =
                               redis::make_connector(options.common.server)](const TaskContext& context) {
    return std::make_unique<RedisStore>(table, common, connect(), context);
  };
  return keyed_sink(make_store, redis::make_layout(table, options.common)->key(), options.sink);
}

}  // namespace weir
