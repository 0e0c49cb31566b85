#include "sinks/keyed_writer.hpp"

#include <algorithm>

#include "core/compare.hpp"
#include "core/hash.hpp"

namespace weir {
namespace {

/// The last row of each key.
Selection last_changes(std::span<const Column> key, const Selection& rows) {
  std::vector<Hash> hashes;
  hash_rows(key, rows, hashes);
  const auto hash = [&](RowIndex position) { return hashes[position]; };
  const auto same_key = [&](RowIndex left, RowIndex right) {
    return std::ranges::all_of(key, [&](const Column& column) {
      return std::is_eq(compare_values(column, rows[left], column, rows[right]));
    });
  };
  boost::unordered_flat_set<RowIndex, decltype(hash), decltype(same_key)> seen{rows.size(), hash, same_key};
  std::vector<RowIndex> last;
  for (RowIndex position = rows.size(); position-- > 0;) {
    if (seen.insert(position).second) last.push_back(rows[position]);
  }
  std::ranges::reverse(last);
  return Selection{std::move(last)};
}

/// In Flink, 0 turns a limit off. Here a busy input would then fill the memory.
FlushLimits bounded(FlushLimits limits) {
  const FlushLimits defaults;
  return {limits.rows > 0 ? limits.rows : defaults.rows, limits.size.bytes > 0 ? limits.size : defaults.size};
}

}  // namespace

void FlushLimits::declare(OptionTable& table) {
  table.add("sink.buffer-flush.max-rows", rows)
      .at_least(0)
      .doc("Flush once so many changes are waiting. 0: the default.");
  table.add("sink.buffer-flush.max-size", size)
      .at_least(0)
      .doc("Flush once they hold so much memory. 0: the default.");
}

KeyedWriter::KeyedWriter(std::unique_ptr<KeyedStore> store, std::vector<int> key, FlushLimits limits,
                         ChangeSet changes, Netting netting)
    : store_{std::move(store)},
      key_{std::move(key)},
      limits_{bounded(limits)},
      nets_{netting == Netting::by_writer && !key_.empty()},
      can_delete_{changes.has(ChangeKind::remove)} {}

void KeyedWriter::use_checkpoints(const SinkCheckpoints& checkpoints) {
  if (can_delete_) log_undo_ = checkpoints.log_undo;
}

// Flushing only between batches keeps the halves of an update together.
void KeyedWriter::write(const Batch& batch) {
  pending_.push_back(batch);
  pending_rows_ += batch.size();
  pending_bytes_ += static_cast<int64_t>(batch.retained_bytes());
  if (pending_rows_ >= limits_.rows || pending_bytes_ >= limits_.size.bytes) flush();
}

std::string KeyedWriter::prepare() {
  flush();
  logged_keys_.clear();
  return {};
}

void KeyedWriter::flush() {
  if (pending_.empty()) return;
  const Batch changes = pending_.size() == 1 ? pending_.front() : concatenate(pending_);
  pending_.clear();
  pending_rows_ = pending_bytes_ = 0;
  const Batch net = nets_ ? changes.select(last_changes(changes.columns_at(key_), changes.rows())) : changes;
  if (log_undo_) log_prior_rows(net);
  store_->apply(net);
}

void KeyedWriter::log_prior_rows(const Batch& changes) {
  const PackedRows& keys = key_packer_.pack(changes.columns_at(key_), changes.rows());
  std::vector<RowIndex> first_writes;
  for (RowIndex i = 0; i < changes.size(); ++i) {
    if (logged_keys_.emplace(keys[i]).second) first_writes.push_back(changes.rows()[i]);
  }
  if (!first_writes.empty())
    log_undo_(store_->read_prior(changes.select(Selection{std::move(first_writes)})));
}

}  // namespace weir
