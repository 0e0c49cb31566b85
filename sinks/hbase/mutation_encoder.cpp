#include "sinks/hbase/mutation_encoder.hpp"

#include <utility>

#include <boost/unordered/unordered_flat_map.hpp>

#include "clients/hbase/values.hpp"
#include "core/errors.hpp"

namespace weir::hbase {
namespace {

constexpr std::string_view timestamp_key = "timestamp";
constexpr std::string_view time_to_live_key = "ttl";

/// Which cells of each version of a row have been written.
class WrittenCells {
public:
  explicit WrittenCells(size_t qualifiers) : qualifiers_{qualifiers} {}

  void turn_to(std::string_view key, Millis timestamp) {
    const auto [entry, is_new] = first_flags_.try_emplace({std::string{key}, timestamp}, flags_.size());
    if (is_new) flags_.resize(flags_.size() + qualifiers_);
    first_flag_ = entry->second;
  }

  /// False if it had been marked.
  bool mark(size_t qualifier) {
    if (flags_[first_flag_ + qualifier]) return false;
    flags_[first_flag_ + qualifier] = true;
    return true;
  }

private:
  size_t qualifiers_;
  boost::unordered_flat_map<std::pair<std::string, Millis>, size_t> first_flags_;
  std::vector<bool> flags_;
  size_t first_flag_ = 0;
};

template <class T>
T present(const Column& metadata, RowIndex row, std::string_view key) {
  if (metadata.is_null(row)) throw input_error("HBase's metadata '{}' cannot be NULL", key);
  return metadata.at<T>(row);
}

}  // namespace

Schema MutationEncoder::metadata() {
  return {{std::string{timestamp_key}, Type::timestamp_ltz(3)},
          {std::string{time_to_live_key}, Type::bigint()}};
}

MutationEncoder::MutationEncoder(std::shared_ptr<const Table> table, const Schema& metadata,
                                 bool ignores_nulls)
    : table_{std::move(table)}, ignores_nulls_{ignores_nulls} {
  for (size_t i = 0; i < metadata.size(); ++i)
    (metadata[i].name == timestamp_key ? timestamp_column_ : time_to_live_column_) =
        table_->columns().size() + i;
}

// The changes are taken from the last, so that each cell gets the last word on it.
std::string MutationEncoder::encode(const Batch& changes) {
  const std::vector<Table::Qualifier>& qualifiers = table_->qualifiers();
  std::optional<WrittenCells> written;
  if (!overwrites_rows()) written.emplace(qualifiers.size());
  std::string list;
  std::string cells;
  for (RowIndex position = changes.size(); position-- > 0;) {
    const RowIndex row = changes.rows()[position];
    const bool deletes = is_retraction(changes.kind(row));
    Cell cell{.key = key_of(changes, row),
              .timestamp = timestamp_of(changes, row),
              .kind = deletes ? Cell::Kind::delete_versions : Cell::Kind::put};
    if (written) written->turn_to(cell.key, cell.timestamp);
    cells.clear();
    for (size_t i = 0; i < qualifiers.size(); ++i) {
      const Column& column = changes.column(qualifiers[i].column).child(qualifiers[i].field);
      if (!deletes && ignores_nulls_ && column.is_null(row)) continue;
      if (written && !written->mark(i)) continue;
      cell.family = qualifiers[i].family;
      cell.qualifier = qualifiers[i].name;
      if (!deletes) cell.value = value_of(qualifiers[i], column, row);
      append_cell(cells, cell);
    }
    append_mutation(list, {cells, time_to_live_of(changes, row)});
  }
  return list;
}

// A server does not tell what time a cell has left to live, so it gets that of the change.
std::string MutationEncoder::encode_restoration(const Batch& changes,
                                                std::span<const std::string> prior_rows) {
  std::string list;
  std::string puts;
  std::string deletes;
  for (RowIndex position = 0; position < changes.size(); ++position) {
    const RowIndex row = changes.rows()[position];
    const std::string_view key = key_of(changes, row);
    CellFinder prior{prior_rows[position]};
    puts.clear();
    deletes.clear();
    for (const Table::Qualifier& qualifier : table_->qualifiers()) {
      const std::optional<std::string_view> value = prior.value_of(qualifier);
      append_cell(value ? puts : deletes,
                  {key, qualifier.family, qualifier.name, value.value_or(""), server_time,
                   value ? Cell::Kind::put : Cell::Kind::delete_versions});
    }
    append_mutation(list, {puts, time_to_live_of(changes, row)});
    append_mutation(list, {deletes});
  }
  return list;
}

std::string_view MutationEncoder::key_of(const Batch& changes, RowIndex row) {
  const auto& [name, type] = table_->key_column();
  const Column& column = changes.column(table_->key());
  if (column.is_null(row)) throw input_error("`{}` is NULL, which HBase cannot take as a row key", name);
  key_.clear();
  append_value(key_, type, column, row);
  if (key_.empty() || key_.size() > max_key_size)
    throw input_error("`{}` is {}, but a row key of HBase has 1 to {} bytes", name, quoted_excerpt(key_),
                      max_key_size);
  return key_;
}

std::string_view MutationEncoder::value_of(const Table::Qualifier& qualifier, const Column& column,
                                           RowIndex row) {
  if (column.is_null(row)) return table_->null_bytes(qualifier.type);
  value_.clear();
  append_value(value_, qualifier.type, column, row);
  return value_;
}

Millis MutationEncoder::timestamp_of(const Batch& changes, RowIndex row) const {
  if (!timestamp_column_) return server_time;
  const Millis time = present<Timestamp>(changes.column(*timestamp_column_), row, timestamp_key).millis;
  if (time < 0) throw input_error("HBase's metadata '{}' cannot be before 1970", timestamp_key);
  return time;
}

std::optional<Millis> MutationEncoder::time_to_live_of(const Batch& changes, RowIndex row) const {
  if (!time_to_live_column_ || is_retraction(changes.kind(row))) return std::nullopt;
  return present<int64_t>(changes.column(*time_to_live_column_), row, time_to_live_key);
}

}  // namespace weir::hbase
