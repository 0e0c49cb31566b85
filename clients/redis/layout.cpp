#include "clients/redis/layout.hpp"

#include <algorithm>

#include "clients/value_text.hpp"
#include "core/errors.hpp"
#include "core/wording.hpp"

namespace weir::redis {
namespace {

void append_escaped(std::string& out, std::string_view text) {
  for (const char c : text) {
    if (c == ':' || c == '\\') out += '\\';
    out += c;
  }
}

void expire(Commands& out, std::string_view name, std::optional<int> seconds) {
  if (seconds) out.add({"EXPIRE", name, std::to_string(*seconds)});
}

/// Each row is a hash that is named after its primary key.
class HashPerRow final : public Layout {
public:
  HashPerRow(const TableSpec& table, const TableOptions& options)
      : prefix_{options.key_prefix},
        time_to_live_{options.time_to_live},
        columns_{table.columns},
        key_{table.primary_key} {
    if (key_.empty()) {
      throw input_error("the Redis table `{}` needs a primary key, which names its hashes", table.name)
          .hint("add `PRIMARY KEY (...) NOT ENFORCED`");
    }
    for (int index = 0; index < std::ssize(columns_); ++index) {
      if (std::ranges::count(key_, index) == 0) {
        fields_.push_back(index);
      } else if (const Field& column = columns_[index]; column.type.is_nested()) {
        throw input_error("the key column `{}` is {}, which cannot name a Redis hash", column.name,
                          column.type.to_string());
      }
    }
    // Redis has no empty hashes.
    if (fields_.empty()) fields_ = key_;
  }

  const std::vector<int>& key() const override { return key_; }

  bool put(Commands& out, const Row& row) override {
    set_ = {"HSET", name_of(row)};
    unset_ = {"HDEL", name_};
    for (const int index : fields_) {
      (row[index] ? set_ : unset_).emplace_back(columns_[index].name);
      if (row[index]) set_.push_back(*row[index]);
    }
    if (unset_.size() > words_before_fields) out.add(unset_);
    return set_fields(out);
  }

  void erase(Commands& out, const Row& row) override { out.add({"DEL", name_of(row)}); }
  void ask(Commands& out, const Row& row) override { out.add({"HGETALL", name_of(row)}); }

  bool read(const redisReply& reply, Row& row) const override {
    for (size_t i = 0; i + 1 < reply.elements; i += 2) {
      const auto field = std::ranges::find_if(
          fields_, [&](int index) { return columns_[index].name == text_of(*reply.element[i]); });
      if (field != fields_.end()) row[*field] = text_of(*reply.element[i + 1]);
    }
    return reply.elements > 0;
  }

  // Also the fields that are not the table's, since a delete takes them too.
  void restore(Commands& out, const redisReply& reply, Row& row) override {
    erase(out, row);
    set_ = {"HSET", name_};
    for (const redisReply* word : std::span{reply.element, reply.elements}) set_.push_back(text_of(*word));
    set_fields(out);
  }

private:
  static constexpr size_t words_before_fields = 2;

  bool set_fields(Commands& out) const {
    if (set_.size() == words_before_fields) return false;
    out.add(set_);
    expire(out, name_, time_to_live_);
    return true;
  }

  // Different keys never share a name, since a name can be read back from left to right: a string ends at
  // its first unescaped colon, other types hold a fixed number of colons, and the last value is the rest.
  std::string_view name_of(const Row& row) {
    name_ = prefix_;
    for (const int index : key_) {
      const bool last = index == key_.back();
      if (!last && columns_[index].type.storage() == Storage::string) {
        append_escaped(name_, *row[index]);
      } else {
        name_ += *row[index];
      }
      if (!last) name_ += ':';
    }
    return name_;
  }

  std::string prefix_;
  std::optional<int> time_to_live_;
  Schema columns_;
  std::vector<int> key_;
  std::vector<int> fields_;

  // Reused from row to row.
  std::string name_;
  std::vector<std::string_view> set_;
  std::vector<std::string_view> unset_;
};

/// A command whose arguments are a row's columns, and its companions, whose arguments are the key's.
struct CommandFamily {
  std::string_view put;
  std::string_view erase;
  std::string_view ask;
  std::vector<std::string_view> arguments;
  std::vector<int> key;
  std::optional<int> value;
};

CommandFamily family_of(Structure structure) {
  switch (structure) {
    case Structure::string: return {"SET", "DEL", "GET", {"key", "value"}, {0}, 1};
    case Structure::hash_field: return {"HSET", "HDEL", "HGET", {"key", "field", "value"}, {0, 1}, 2};
    case Structure::set: return {"SADD", "SREM", "SISMEMBER", {"key", "member"}, {0, 1}, std::nullopt};
    default: return {"ZADD", "ZREM", "ZSCORE", {"key", "score", "member"}, {0, 2}, 1};
  }
}

/// Spelt as a number of ours.
std::string_view score_in(const redisReply& reply) {
  const std::string_view text = text_of(reply);
  if (text == "inf") return "Infinity";
  return text == "-inf" ? "-Infinity" : text;
}

/// Each row is one command.
class CommandPerRow final : public Layout {
public:
  CommandPerRow(const TableSpec& table, const TableOptions& options)
      : family_{family_of(options.structure)},
        prefix_{options.key_prefix},
        time_to_live_{options.time_to_live} {
    if (table.columns.size() != family_.arguments.size()) {
      throw input_error("{} takes {}: {}", family_.put, counted(family_.arguments.size(), "column"),
                        joined(family_.arguments, ", "));
    }
    if (!table.primary_key.empty() && !std::ranges::is_permutation(table.primary_key, family_.key)) {
      throw input_error("with {}, the primary key can only be ({})", family_.put,
                        joined(family_.key, ", ", [&](int index) { return table.columns[index].name; }));
    }
  }

  const std::vector<int>& key() const override { return family_.key; }

  bool put(Commands& out, const Row& row) override {
    if (family_.value && !row[*family_.value]) {
      erase(out, row);
      return false;
    }
    start(family_.put, row);
    for (const auto& text : std::span{row}.subspan(1)) words_.push_back(*text);
    out.add(words_);
    expire(out, name_, time_to_live_);
    return true;
  }

  void erase(Commands& out, const Row& row) override { add_by_key(out, family_.erase, row); }
  void ask(Commands& out, const Row& row) override { add_by_key(out, family_.ask, row); }

  bool read(const redisReply& reply, Row& row) const override {
    if (!family_.value) return reply.integer != 0;
    if (reply.type == REDIS_REPLY_NIL) return false;
    row[*family_.value] = family_.ask == "ZSCORE" ? score_in(reply) : text_of(reply);
    return true;
  }

  void restore(Commands& out, const redisReply& reply, Row& row) override {
    if (read(reply, row)) {
      put(out, row);
    } else {
      erase(out, row);
    }
  }

private:
  void start(std::string_view command, const Row& row) {
    name_.assign(prefix_).append(*row.front());
    words_ = {command, name_};
  }

  void add_by_key(Commands& out, std::string_view command, const Row& row) {
    start(command, row);
    for (const int index : std::span{family_.key}.subspan(1)) words_.push_back(*row[index]);
    out.add(words_);
  }

  CommandFamily family_;
  std::string prefix_;
  std::optional<int> time_to_live_;

  // Reused from row to row.
  std::string name_;
  std::vector<std::string_view> words_;
};

}  // namespace

void TableOptions::declare(OptionTable& table) {
  server.declare(table);
  table
      .add("command", structure,
           {{"set", Structure::string},
            {"get", Structure::string},
            {"hset", Structure::hash_field},
            {"hget", Structure::hash_field},
            {"sadd", Structure::set},
            {"zadd", Structure::sorted_set}})
      .doc("`set`, `hset`, `sadd` or `zadd`; `get` and `hget` mean the first two. Unset: a hash per row.");
  table.add("key-prefix", key_prefix).doc("What each name starts with.");
  table.add("ttl", time_to_live).at_least(1).doc("The seconds after its last write at which a name expires.");
}

Row& RowSpeller::spell(const Batch& batch, RowIndex row, std::span<const int> positions) {
  std::ranges::fill(row_, std::nullopt);
  for (size_t i = 0; i < positions.size(); ++i) {
    if (batch.column(i).is_null(row)) continue;
    texts_[i].clear();
    append_plain(texts_[i], batch.column(i), row);
    row_[positions[i]] = texts_[i];
  }
  return row_;
}

std::unique_ptr<Layout> make_layout(const TableSpec& table, const TableOptions& options) {
  if (options.structure == Structure::hash_per_row) return std::make_unique<HashPerRow>(table, options);
  return std::make_unique<CommandPerRow>(table, options);
}

}  // namespace weir::redis
