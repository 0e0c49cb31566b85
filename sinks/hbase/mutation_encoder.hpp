#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "clients/hbase/table.hpp"

namespace weir::hbase {

/// Turns changes into lists of mutations. No two of a list write the same version of a cell, so their
/// order is free.
class MutationEncoder {
public:
  /// What can be written besides the columns.
  static Schema metadata();

  MutationEncoder(std::shared_ptr<const Table> table, const Schema& metadata, bool ignores_nulls);

  bool sets_timestamps() const { return timestamp_column_.has_value(); }
  /// Whether a change leaves nothing of the earlier ones of its key. If so, `encode` takes each key once.
  bool overwrites_rows() const { return !ignores_nulls_ && !sets_timestamps(); }

  std::string encode(const Batch& changes);
  /// Makes the row of each change what it is in `prior_rows`.
  std::string encode_restoration(const Batch& changes, std::span<const std::string> prior_rows);

  /// Valid until the next call.
  std::string_view key_of(const Batch& changes, RowIndex row);

private:
  std::string_view value_of(const Table::Qualifier& qualifier, const Column& column, RowIndex row);
  Millis timestamp_of(const Batch& changes, RowIndex row) const;
  std::optional<Millis> time_to_live_of(const Batch& changes, RowIndex row) const;

  std::shared_ptr<const Table> table_;
  bool ignores_nulls_;
  std::optional<size_t> timestamp_column_;
  std::optional<size_t> time_to_live_column_;
  std::string key_;
  std::string value_;
};

}  // namespace weir::hbase
