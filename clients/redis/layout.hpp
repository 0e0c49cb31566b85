#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clients/redis/connection.hpp"
#include "weir/connector.hpp"

namespace weir::redis {

enum class Structure : uint8_t { hash_per_row, string, hash_field, set, sorted_set };

/// What a table needs for both reading and writing.
struct TableOptions {
  Server server;
  Structure structure = Structure::hash_per_row;
  std::string key_prefix;
  std::optional<int> time_to_live;

  void declare(OptionTable& table);
};

/// The text of each column of a table. NULL is unset.
using Row = std::vector<std::optional<std::string_view>>;

/// Turns rows into text, reusing its memory.
class RowSpeller {
public:
  explicit RowSpeller(size_t width) : texts_(width), row_(width) {}

  /// The batch's column `i` is the table's `positions[i]`; the others are NULL. Valid until the next call.
  Row& spell(const Batch& batch, RowIndex row, std::span<const int> positions);

private:
  std::vector<std::string> texts_;
  Row row_;
};

/// How the rows of a table lie in Redis. For one thread at a time.
class Layout {
public:
  virtual ~Layout() = default;

  /// The columns that tell rows apart. They must be set in each `Row` below.
  virtual const std::vector<int>& key() const = 0;

  /// False if Redis cannot hold the row, for its NULLs, so that it is erased.
  virtual bool put(Commands& out, const Row& row) = 0;
  virtual void erase(Commands& out, const Row& row) = 0;

  /// Adds one command, whose reply the next two functions take.
  virtual void ask(Commands& out, const Row& row) = 0;
  /// Sets the other columns, pointing into `reply`. False if there is no such row.
  virtual bool read(const redisReply& reply, Row& row) const = 0;
  /// Adds what will make the key as it was.
  virtual void restore(Commands& out, const redisReply& reply, Row& row) = 0;
};

/// Throws if the table's columns or primary key do not suit the structure.
std::unique_ptr<Layout> make_layout(const TableSpec& table, const TableOptions& options);

}  // namespace weir::redis
