#include "sources/redis.hpp"

#include "clients/redis/client.hpp"
#include "clients/redis/layout.hpp"
#include "clients/value_text.hpp"
#include "core/errors.hpp"
#include "weir/lookup.hpp"

namespace weir {
namespace {

struct SourceOptions {
  redis::TableOptions common;
  LookupOptions lookup;
  Options for_writing;

  void declare(OptionTable& table) {
    common.declare(table);
    lookup.declare(table);
    table.add_group("sink.", for_writing);
  }
};

class RedisLookup final : public LookupClient {
public:
  RedisLookup(const TableSpec& table, const redis::TableOptions& options,
              std::unique_ptr<redis::Client> client, LookupRequest request)
      : columns_{table.columns},
        request_{std::move(request)},
        client_{std::move(client)},
        layout_{redis::make_layout(table, options)},
        speller_{columns_.size()} {}

  Found find(const Batch& keys) override {
    redis::Commands questions;
    for (const RowIndex key : keys.rows()) layout_->ask(questions, speller_.spell(keys, key, request_.key));
    const std::vector<redis::Reply> replies = client_->read(questions);

    std::vector<ColumnBuilder> builders;
    builders.reserve(request_.columns.size());
    for (const int index : request_.columns) builders.emplace_back(columns_[index].type, keys.size());
    std::vector<RowIndex> finders;
    for (const RowIndex key : keys.rows()) {
      redis::Row& row = speller_.spell(keys, key, request_.key);
      if (!layout_->read(*replies[key], row)) continue;
      set_row(builders, static_cast<RowIndex>(finders.size()), row);
      finders.push_back(key);
    }
    const auto count = static_cast<RowIndex>(finders.size());
    return {finish(std::move(builders), count), std::move(finders)};
  }

private:
  void set_row(std::span<ColumnBuilder> builders, RowIndex position, const redis::Row& row) const {
    for (size_t i = 0; i < builders.size(); ++i) {
      const Field& column = columns_[request_.columns[i]];
      const auto& text = row[request_.columns[i]];
      if (!text) builders[i].set_null(position);
      if (text ? !read_plain(builders[i], position, *text, TimeZone{}) : !column.type.nullable())
        throw misfit(column, text).within("Redis");
    }
  }

  Batch finish(std::vector<ColumnBuilder> builders, RowIndex rows) const {
    std::vector<Column> columns;
    columns.reserve(columns_.size());
    for (const Field& column : columns_) columns.push_back(Column::null(column.type));
    for (size_t i = 0; i < builders.size(); ++i) {
      builders[i].resize(rows);
      columns[request_.columns[i]] = std::move(builders[i]).finish();
    }
    return Batch{std::move(columns), Selection::all(rows)};
  }

  Schema columns_;
  LookupRequest request_;
  std::unique_ptr<redis::Client> client_;
  std::unique_ptr<redis::Layout> layout_;
  redis::RowSpeller speller_;
};

}  // namespace

TableSource redis_source(const TableSpec& table) {
  const auto options = read_options<SourceOptions>(table.options);
  for (const Field& column : table.columns) {
    if (!is_plain(column.type))
      throw input_error("the column `{}` is {}, which cannot be read from Redis", column.name,
                        column.type.to_string());
  }
  TableLookup lookup{
      .only_key = redis::make_layout(table, options.common)->key(),
      .cache = options.lookup.cache(),
      .max_retries = options.lookup.max_retries(),
      .connect = [table, common = options.common,
                  connect = redis::make_connector(options.common.server)](const LookupRequest& request) {
        return std::make_unique<RedisLookup>(table, common, connect(), request);
      }};
  return {.lookup = std::make_shared<const TableLookup>(std::move(lookup))};
}

std::string redis_options_reference() { return options_reference<redis::TableOptions>(); }

}  // namespace weir
