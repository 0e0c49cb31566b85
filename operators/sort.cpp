#include "operators/sort.hpp"

#include <algorithm>
#include <utility>

#include "core/prefetch.hpp"
#include "operators/late_rows.hpp"
#include "operators/time_ordered_rows.hpp"
#include "state/sort_key.hpp"

namespace weir {
namespace {

void append_all(PackedRows& to, const PackedRows& rows) {
  for (size_t i = 0; i < rows.size(); ++i) {
    to.append(rows[i]);
    to.end_row();
  }
}

/// Only batch jobs sort everything, and they store no checkpoints, so the rows need not be in keyed state.
class Sort final : public Operator {
public:
  Sort(const TaskContext& context, std::vector<Type> types, std::vector<SortColumn> order)
      : key_packer_{std::move(order)}, output_{std::move(types), context.max_rows} {}

  Output on_changes(Port /*port*/, Batch batch) override {
    append_all(keys_, key_packer_.pack(batch));
    append_all(rows_, row_packer_.pack(batch));
    return {};
  }

  Output on_end() override {
    const std::vector<RowIndex> order = sorted_order(std::exchange(keys_, {}));
    std::vector<std::string_view> upcoming;
    for (size_t first = 0; first < order.size(); first += upcoming.size()) {
      // Loops that do little else have many cache misses under way at once.
      upcoming.resize(std::min<size_t>(256, order.size() - first));
      for (size_t i = 0; i < upcoming.size(); ++i) upcoming[i] = rows_[order[first + i]];
      for (const std::string_view row : upcoming) prefetch(row.data());
      for (const std::string_view row : upcoming) {
        output_.add(ChangeKind::insert, row);
        if (output_.full()) co_yield output_.take();
      }
    }
    co_yield output_.take();
  }

private:
  SortKeyPacker key_packer_;
  RowPacker row_packer_{Packing::tight};
  PackedRows keys_;
  PackedRows rows_;
  PackedChanges output_;
};

class TimeSort final : public Operator {
public:
  TimeSort(TaskContext context, const TimeSortSpec& spec)
      : context_{std::move(context)},
        time_column_{spec.time_column},
        waiting_{context_, spec.types, spec.time_column, spec.key} {
    if (spec.then_by.empty()) return;
    std::vector<SortColumn> order = spec.then_by;
    order.insert(order.begin(), {.column = spec.time_column});
    key_packer_.emplace(std::move(order));
  }

  Output on_changes(Port /*port*/, Batch batch) override {
    waiting_.add(without_late_rows(batch, watermark_, context_, millis_in(batch.column(time_column_))));
    return {};
  }

  Output on_watermark(Millis watermark) override {
    watermark_ = watermark;
    Output released = waiting_.release(watermark);
    while (const std::optional<Batch> batch = released.next()) co_yield with_ties_ordered(*batch);
  }

private:
  Batch with_ties_ordered(const Batch& dense) {
    return key_packer_ ? dense.gather(sorted_order(key_packer_->pack(dense))) : dense;
  }

  TaskContext context_;
  int time_column_;
  TimeOrderedRows waiting_;
  std::optional<SortKeyPacker> key_packer_;
  Millis watermark_ = start_of_time;
};

}  // namespace

OperatorFactory make_sort(std::vector<Type> types, std::vector<SortColumn> order) {
  return [types = std::move(types), order = std::move(order)](const TaskContext& context) {
    return std::make_unique<Sort>(context, types, order);
  };
}

OperatorFactory make_time_sort(TimeSortSpec spec) {
  return [spec = std::move(spec)](const TaskContext& context) {
    return std::make_unique<TimeSort>(context, spec);
  };
}

}  // namespace weir
