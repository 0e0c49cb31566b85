#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "expressions/aggregates/aggregator.hpp"
#include "operators/window/window_shape.hpp"
#include "state/state_store.hpp"

namespace weir {

/// Rows on their way into windows. The spans line up with `batch.rows()`.
struct Arrivals {
  Batch batch;
  std::span<const Millis> readings;
  /// The latest window end that was closed when the row came.
  std::span<const Millis> closed;
};

/// Windows that have closed, a row for each.
struct ClosedWindows {
  /// The keys, then the aggregates.
  std::vector<Column> columns;
  std::vector<Millis> starts;
  std::vector<Millis> ends;
};

struct WindowStoreSpec {
  WindowShape shape;
  std::vector<int> keys;
  AggregatorSpec aggregates;
};

/// The open windows of one kind, with their aggregates. Its timers count readings of the wall clock.
class WindowStore {
public:
  virtual ~WindowStore() = default;

  /// Returns the rows that were late. If windows overlap, all that were closed must have been taken.
  virtual std::vector<RowIndex> add(const Arrivals& arrivals) = 0;
  /// Nothing can be taken until windows that end at this are closed.
  virtual std::optional<Millis> next_due() const = 0;
  /// Takes up to `limit` of the earliest closed windows, perhaps none, and frees what only they needed.
  virtual ClosedWindows take(Millis closed, RowIndex limit) = 0;

protected:
  /// Starts to load an entry of `table` for each of `others`.
  static void prefetch(const KeyedState& table, std::span<const Entry> others, auto hash_for) {
    std::vector<Hash> hashes(others.size());
    std::ranges::transform(others, hashes.begin(), hash_for);
    table.prefetch(hashes);
  }

  explicit WindowStore(const WindowStoreSpec& spec);

  const WindowShape& shape() const { return shape_; }
  std::vector<Column> keys_of(const Batch& batch) const { return batch.columns_at(keys_); }

  /// Sets the rows and the weights of steps whose entries are known.
  static void weigh(Steps& steps, const Batch& batch, Selection rows);
  /// The keys of `entries`, followed by `results`. Their bounds are left to the caller.
  ClosedWindows windows_of(std::span<const Entry> entries, std::vector<Column> results) const;

private:
  WindowShape shape_;
  std::vector<int> keys_;
  std::vector<Type> key_types_;
};

std::unique_ptr<WindowStore> make_tumbling_store(const WindowStoreSpec& spec, StateStore& state);
std::unique_ptr<WindowStore> make_cumulative_store(const WindowStoreSpec& spec, StateStore& state);
std::unique_ptr<WindowStore> make_hopping_store(const WindowStoreSpec& spec, StateStore& state);
std::unique_ptr<WindowStore> make_session_store(const WindowStoreSpec& spec, StateStore& state);

}  // namespace weir
