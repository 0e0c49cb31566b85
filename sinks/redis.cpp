#include "sinks/redis.hpp"

#include <algorithm>
#include <utility>

#include "clients/redis/connection.hpp"
#include "core/bytes.hpp"
#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "sinks/keyed_writer.hpp"
#include "sinks/parallelism.hpp"
#include "weir/print.hpp"

namespace weir {
namespace {

struct RedisOptions {
  redis::Server server;
  std::string key_prefix;
  FlushLimits limits;
  std::optional<int> parallelism;

  void declare(OptionTable& table) {
    table.add("host", server.host).required().doc("The server's name or address.");
    table.add("port", server.port).at_least(1).at_most(UINT16_MAX).doc("The server's port.");
    table.add("username", server.username).doc("The user to log in as.");
    table.add("password", server.password).doc("The password, if the server wants one.");
    table.add("database", server.database).at_least(0).doc("The database's number.");
    table.add("timeout", server.timeout)
        .at_least(1)
        .at_most(millis_per_day)
        .doc("How long to wait for the server.");
    table.add("key-prefix", key_prefix).doc("What the name of each hash starts with.");
    limits.declare(table);
    declare_sink_parallelism(table, parallelism);
  }
};

/// Strings and bytes go as they are, and the rest as SQL shows it, with instants in UTC.
void append_value(std::string& out, const Column& column, RowIndex row) {
  if (column.type().storage() == Storage::string && !column.is_null(row)) {
    out += column.at<StringRef>(row).view();
  } else {
    print_value(out, column, row, TimeZone{});
  }
}

void append_escaped(std::string& out, std::string_view text) {
  for (const char c : text) {
    if (c == ':' || c == '\\') out += '\\';
    out += c;
  }
}

/// How a table's rows become hashes.
struct HashLayout {
  std::string prefix;
  Schema columns;
  std::vector<int> key;
  std::vector<int> fields;

  HashLayout(const TableSpec& table, std::string key_prefix)
      : prefix{std::move(key_prefix)}, columns{table.columns}, key{table.primary_key} {
    for (int column = 0; column < std::ssize(columns); ++column) {
      if (std::ranges::count(key, column) == 0) fields.push_back(column);
    }
    // Redis has no empty hashes.
    if (fields.empty()) fields = key;
  }

  // Different keys never share a name, since a name can be read back from left to right: a string ends at
  // its first unescaped colon, other types hold a fixed number of colons, and the last value is the rest.
  void write_name(std::string& name, const Batch& batch, RowIndex row) const {
    name = prefix;
    for (const int index : key) {
      const Column& column = batch.column(index);
      const bool last = index == key.back();
      if (!last && column.type().storage() == Storage::string && !column.is_null(row)) {
        append_escaped(name, column.at<StringRef>(row).view());
      } else {
        append_value(name, column, row);
      }
      if (!last) name += ':';
    }
  }
};

// A prior row is a word of words: the hash's name, then each field and its value. A word starts with its
// size.
void append_word(std::string& out, std::string_view word) {
  out += bytes_of(static_cast<uint64_t>(word.size()));
  out += word;
}

std::vector<std::string_view> words_in(std::string_view bytes) {
  std::vector<std::string_view> words;
  while (!bytes.empty()) {
    words.push_back(bytes.substr(sizeof(uint64_t), load<uint64_t>(bytes.data())));
    bytes.remove_prefix(sizeof(uint64_t) + words.back().size());
  }
  return words;
}

class RedisStore final : public KeyedStore {
public:
  RedisStore(const redis::Server& server, HashLayout layout, const TaskContext& context)
      : connection_{server},
        layout_{std::move(layout)},
        notify_{context.notify},
        values_(layout_.columns.size()) {}

  // In a transaction, so that no reader sees half of a row.
  void apply(const Batch& changes) override {
    connection_.queue({"MULTI"});
    for (const RowIndex row : changes.rows()) {
      layout_.write_name(name_, changes, row);
      if (is_retraction(changes.kind(row))) {
        connection_.queue({"DEL", name_});
      } else {
        overwrite(changes, row);
      }
    }
    connection_.queue({"EXEC"});
    connection_.execute();
  }

  std::string read_prior(const Batch& changes) override {
    std::vector<std::string> hashes;
    for (const RowIndex row : changes.rows()) {
      layout_.write_name(name_, changes, row);
      connection_.queue({"HGETALL", name_});
      append_word(hashes.emplace_back(), name_);
    }
    std::string prior;
    auto hash = hashes.begin();
    for (const redis::Reply& reply : connection_.execute()) {
      for (const redisReply* word : std::span{reply->element, reply->elements})
        append_word(*hash, {word->str, word->len});
      append_word(prior, *hash++);
    }
    return prior;
  }

  void put_back(std::string_view prior) override {
    connection_.queue({"MULTI"});
    for (const std::string_view hash : words_in(prior)) {
      set_ = words_in(hash);
      connection_.queue({"DEL", set_.front()});
      if (set_.size() == 1) continue;
      set_.insert(set_.begin(), "HSET");
      connection_.queue(set_);
    }
    connection_.queue({"EXEC"});
    connection_.execute();
  }

private:
  void overwrite(const Batch& batch, RowIndex row) {
    constexpr size_t words_before_fields = 2;
    set_ = {"HSET", name_};
    unset_ = {"HDEL", name_};
    for (const int index : layout_.fields) {
      const Column& column = batch.column(index);
      const std::string_view field = layout_.columns[index].name;
      if (column.is_null(row)) {
        unset_.push_back(field);
      } else {
        values_[index].clear();
        append_value(values_[index], column, row);
        set_.insert(set_.end(), {field, values_[index]});
      }
    }
    if (set_.size() > words_before_fields) {
      connection_.queue(set_);
    } else {
      report_empty_row();
    }
    if (unset_.size() > words_before_fields) connection_.queue(unset_);
  }

  void report_empty_row() {
    if (std::exchange(reported_empty_row_, true)) return;
    notify_(
        fmt::format("Redis has no empty hashes, so {} and any other row that is NULL but for its key will "
                    "be absent; to keep such rows, add a column that is never NULL",
                    quoted_excerpt(name_)));
  }

  redis::Connection connection_;
  HashLayout layout_;
  std::function<void(std::string)> notify_;
  bool reported_empty_row_ = false;

  // Reused from row to row.
  std::string name_;
  std::vector<std::string> values_;
  std::vector<std::string_view> set_;
  std::vector<std::string_view> unset_;
};

void require_nameable_key(const TableSpec& table) {
  if (table.primary_key.empty()) {
    throw input_error("the Redis table `{}` needs a primary key, which names its hashes", table.name)
        .hint("add `PRIMARY KEY (...) NOT ENFORCED`");
  }
  for (const int index : table.primary_key) {
    if (const Field& column = table.columns[index]; column.type.is_nested()) {
      throw input_error("the key column `{}` is {}, which cannot name a Redis hash", column.name,
                        column.type.to_string());
    }
  }
}

}  // namespace

TableSink redis_sink(const TableSpec& table) {
  const auto options = read_options<RedisOptions>(table.options);
  require_nameable_key(table);
  const auto write = [options, layout = HashLayout{table, options.key_prefix}](const WriteRequest& request) {
    return Sink{[options, layout, changes = request.changes](const TaskContext& context) {
      return std::make_unique<KeyedWriter>(std::make_unique<RedisStore>(options.server, layout, context),
                                           layout.key, options.limits, changes);
    }};
  };
  return {.accepts = ChangeSet::upserts(), .parallelism = options.parallelism, .write = write};
}

std::string redis_options_reference() { return options_reference<RedisOptions>(); }

}  // namespace weir
