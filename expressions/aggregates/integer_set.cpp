#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "core/hash.hpp"
#include "core/prefetch.hpp"
#include "expressions/aggregates/distinct_set.hpp"
#include "weir/column_builder.hpp"

namespace weir {
namespace {

/// Each entry has an open-addressing table that holds the values themselves, so that a row costs one cache
/// miss, at an address that is known well ahead.
class IntegerSet final : public DistinctSet {
public:
  IntegerSet(Type argument, EntryLayout& layout)
      : type_{std::move(argument)}, table_{layout.add<Blob>()}, fill_{layout.add<Fill>()} {}

  void merge(const Merges& merges, Weight weight, const PassOn& pass_on) override {
    std::vector<int64_t> values;
    const auto flush = [&] {
      ColumnBuilder column{type_, static_cast<RowIndex>(values.size())};
      std::ranges::copy(values, column.values<int64_t>());
      pass_merged(std::vector{std::move(column).finish()}, weight, pass_on);
      values.clear();
    };
    for (size_t i = 0; i < merges.into.size(); ++i) {
      const Entry target = merges.into[i];
      // Values come in the order of their hashes, and would pile up in a table that had yet to grow.
      reserve(target, size_t{target[fill_].size} + merges.from[i][fill_].size);
      for_each_occupied(merges.from[i][table_], [&](std::span<Cell> cells) {
        for (const Cell& cell : marked(target, cells)) {
          values.push_back(int64_t{cell.value});
          if (note_merged(target, cell.lanes)) flush();
        }
      });
    }
    flush();
  }

  void clear(std::span<const Entry> entries) override {
    for (const Entry entry : entries) {
      entry[table_].clear();
      entry[fill_] = {};
    }
  }

protected:
  void apply(const Steps& steps, std::span<const Column> arguments, std::span<Lanes> lanes) override {
    const ColumnView<int64_t> values = arguments.front().view<int64_t>();
    const Selection rows = steps.rows;
    const Entry* entries = steps.entries.data();
    const action::Set* actions = steps.actions.data();
    for (size_t step = 0; step < lanes.size(); ++step) {
      if (step + (2 * prefetch_distance) < lanes.size()) {
        weir::prefetch(&entries[step + (2 * prefetch_distance)][table_]);
        const size_t ahead = step + prefetch_distance;
        if (lanes[ahead] != 0) prefetch(entries[ahead], values[rows[ahead]]);
      }
      const Entry entry = entries[step];
      if (lanes[step] != 0) {
        reserve(entry, size_t{entry[fill_].size} + 1);
        lanes[step] = mark(entry, values[rows[step]], lanes[step]);
      }
      if ((actions[step] & action::clear) != 0) clear({&entry, 1});
    }
  }

private:
  /// Free if it has no lanes.
  struct [[gnu::packed]] Cell {
    int64_t value;
    Lanes lanes;
  };
  struct Fill {
    uint32_t size;
    /// One less than the number of cells, which is a power of two.
    uint32_t mask;
  };

  static Hash hash_of(int64_t value) { return hash_combine(0, value); }
  static std::span<Cell> cells_of(Blob& table) {
    return {reinterpret_cast<Cell*>(table.data()), table.size() / sizeof(Cell)};
  }

  /// Visits copies of the cells that are not free, some at a time, so that no branch depends on which are.
  static void for_each_occupied(Blob& table, auto visit) {
    std::array<Cell, 1024> occupied;
    for (std::span<const Cell> rest = cells_of(table); !rest.empty();) {
      const std::span<const Cell> cells = rest.first(std::min(rest.size(), occupied.size()));
      rest = rest.subspan(cells.size());
      size_t count = 0;
      for (const Cell& cell : cells) {
        occupied[count] = cell;
        count += static_cast<size_t>(cell.lanes != 0);
      }
      visit(std::span{occupied}.first(count));
    }
  }

  /// Marks the cells' values, and keeps those that were new, with the lanes that they were new to.
  std::span<const Cell> marked(Entry entry, std::span<Cell> cells) const {
    size_t count = 0;
    for (const Cell& cell : cells.first(std::min(cells.size(), prefetch_distance)))
      prefetch(entry, cell.value);
    for (size_t i = 0; i < cells.size(); ++i) {
      if (i + prefetch_distance < cells.size()) prefetch(entry, cells[i + prefetch_distance].value);
      const Lanes passing = mark(entry, cells[i].value, cells[i].lanes);
      cells[count] = {cells[i].value, passing};
      count += static_cast<size_t>(passing != 0);
    }
    return cells.first(count);
  }

  /// A search may run on into the next cache line.
  [[gnu::always_inline]] void prefetch(Entry entry, int64_t value) const {
    const Cell* cells = cells_of(entry[table_]).data();
    const Hash home = hash_of(value);
    weir::prefetch(cells + (home & entry[fill_].mask));
    weir::prefetch(cells + ((home + 3) & entry[fill_].mask));
  }

  /// The cell that holds `value`, or the free one where it belongs.
  static Cell& find(Cell* cells, size_t mask, int64_t value) {
    size_t index = hash_of(value) & mask;
    // One branch for both tests: whether a value is new is hard to predict, but a collision is rare.
    while (std::min<uint64_t>(cells[index].lanes, cells[index].value ^ value) != 0)
      index = (index + 1) & mask;
    return cells[index];
  }

  /// Returns the lanes to which `value` is new. There must be room for it.
  Lanes mark(Entry entry, int64_t value, Lanes lanes) const {
    Fill& fill = entry[fill_];
    Cell& cell = find(cells_of(entry[table_]).data(), fill.mask, value);
    const Lanes seen = cell.lanes;
    fill.size += seen == 0 ? 1 : 0;
    cell = {value, static_cast<Lanes>(seen | lanes)};
    return lanes & ~seen;
  }

  void reserve(Entry entry, size_t size) const {
    if (size * 8 > size_t{entry[fill_].mask} * 5) grow(entry, size);
  }

  void grow(Entry entry, size_t size) const {
    constexpr size_t least_cells = 8;
    const size_t count = std::max(std::bit_ceil((size * 8 / 5) + 2), least_cells);
    Blob larger;
    larger.resize(count * sizeof(Cell));
    std::memset(larger.data(), 0, larger.size());
    for_each_occupied(entry[table_], [&](std::span<const Cell> cells) {
      for (const Cell& cell : cells) find(cells_of(larger).data(), count - 1, cell.value) = cell;
    });
    entry[table_] = std::move(larger);
    entry[fill_].mask = static_cast<uint32_t>(count - 1);
  }

  Type type_;
  Slot<Blob> table_;
  Slot<Fill> fill_;
};

}  // namespace

std::unique_ptr<DistinctSet> make_integer_set(Type argument, EntryLayout& layout) {
  return std::make_unique<IntegerSet>(std::move(argument), layout);
}

}  // namespace weir
