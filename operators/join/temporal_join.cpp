#include "operators/join/matcher.hpp"
#include "operators/late_rows.hpp"
#include "operators/time_ordered_rows.hpp"
#include "state/blob_sorted_map.hpp"
#include "state/sort_key.hpp"
#include "state/state_store.hpp"

namespace weir {
namespace {

Millis time_of(BlobSortedMap::Item version) { return IntegerKey<1>::part(version.key(), 0); }
bool is_deletion(BlobSortedMap::Item version) { return version.value().empty(); }

class TemporalJoin final : public Operator {
public:
  TemporalJoin(TaskContext context, const JoinSpec& spec, JoinInterval::Columns times,
               EntryLayout layout = {})
      : context_{std::move(context)},
        times_{times},
        waiting_{context_, spec.left.types, times.left, spec.left.key},
        versions_{layout.add<Blob>()},
        state_{&context_.state->add(std::move(layout))},
        matcher_{spec, Matcher::Padding::final, context_.max_rows} {}

  Output on_changes(Port port, Batch batch) override {
    if (port == Port::right) {
      store_versions(batch.select(matcher_.rows_with_keys(port, batch)));
      return {};
    }
    waiting_.add(batch);
    return join_until(watermark_);
  }

  Output on_watermark(Millis watermark) override {
    co_yield join_until(watermark);
    watermark_ = watermark;
    while (const auto due = state_->pop_due(watermark)) forget_replaced_versions(due->entry);
  }

private:
  void store_versions(const Batch& batch) {
    keys_.assign(batch.columns_at(matcher_.spec().right.key), batch.rows());
    const PackedRows& rows = packer_.pack(batch);
    const ColumnView<Timestamp> times = batch.column(times_.right).view<Timestamp>();
    for (RowIndex i = 0; i < batch.size(); ++i) {
      const RowIndex row = batch.rows()[i];
      if (batch.kind(row) == ChangeKind::update_before) continue;
      const Entry key = state_->find_or_add(keys_[i]);
      BlobSortedMap versions{key[versions_]};
      const IntegerKey time{times[row].millis};
      if (const BlobSortedMap::Item same_time = versions.find(time.view())) versions.erase(same_time);
      versions.insert(time.view(), batch.kind(row) == ChangeKind::remove ? std::string_view{} : rows[i]);
      state_->set_timer_by(key, times[row].millis);
    }
  }

  Output join_until(Millis watermark) {
    Output released = waiting_.release(watermark);
    while (const std::optional<Batch> batch = released.next()) co_yield join(*batch);
  }

  Batch join(const Batch& batch) {
    keys_.assign(batch.columns_at(matcher_.spec().left.key), batch.rows());
    state_->find(keys_, entries_);
    const ColumnView<Timestamp> times = batch.column(times_.left).view<Timestamp>();
    matcher_.begin(Port::left, batch);
    for (RowIndex i = 0; i < batch.size(); ++i) {
      const RowIndex row = batch.rows()[i];
      if (entries_[i]) add_version(batch, row, times[row].millis, BlobSortedMap{entries_[i][versions_]});
      matcher_.end_row(row);
    }
    return matcher_.take();
  }

  void add_version(const Batch& batch, RowIndex row, Millis time, BlobSortedMap versions) {
    const BlobSortedMap::Item version = versions.floor(IntegerKey{time}.view());
    if (version && !is_deletion(version)) matcher_.add(row, {version.value()});
    const bool version_is_forgotten = !version && time_of(versions.first()) <= watermark_;
    if (version_is_forgotten && matcher_.spec().kind == JoinKind::inner)
      drop_late(batch, {&row, 1}, context_);
  }

  /// Keeps the version that is valid at the watermark, and those after it.
  void forget_replaced_versions(Entry key) {
    BlobSortedMap versions{key[versions_]};
    const auto has_begun = [&](BlobSortedMap::Item version) {
      return version && time_of(version) <= watermark_;
    };
    BlobSortedMap::Item first = versions.first();
    while (has_begun(first) && (is_deletion(first) || has_begun(first.next()))) first = versions.erase(first);
    if (!first) return state_->erase(key);
    if (const BlobSortedMap::Item next = has_begun(first) ? first.next() : first)
      state_->set_timer(key, time_of(next));
  }

  TaskContext context_;
  JoinInterval::Columns times_;
  TimeOrderedRows waiting_;
  /// A map from the time of each version to its row, which is empty for a deletion.
  Slot<Blob> versions_;
  KeyedState* state_;
  Matcher matcher_;
  Millis watermark_ = start_of_time;

  Keys keys_;
  RowPacker packer_;
  std::vector<Entry> entries_;
};

}  // namespace

OperatorFactory make_temporal_join(JoinSpec spec, int left_time_column, int right_time_column) {
  const JoinInterval::Columns times{left_time_column, right_time_column};
  return [spec = std::move(spec), times](const TaskContext& context) {
    return std::make_unique<TemporalJoin>(context, spec, times);
  };
}

}  // namespace weir
