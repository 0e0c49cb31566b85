#include "sinks/keyed_writer.hpp"

#include <algorithm>

#include <boost/unordered/unordered_flat_set.hpp>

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

}  // namespace

void FlushLimits::declare(OptionTable& table) {
  table.add("sink.buffer-flush.max-rows", rows).at_least(1).doc("Flush once so many changes are waiting.");
  table.add("sink.buffer-flush.max-size", size).at_least(1).doc("Flush once they hold so much memory.");
}

KeyedWriter::KeyedWriter(std::unique_ptr<KeyedStore> store, std::vector<int> key, FlushLimits limits)
    : store_{std::move(store)}, key_{std::move(key)}, limits_{limits} {}

// Flushing only between batches keeps the halves of an update together.
void KeyedWriter::write(const Batch& batch) {
  pending_.push_back(batch);
  pending_rows_ += batch.size();
  pending_bytes_ += static_cast<int64_t>(batch.retained_bytes());
  if (pending_rows_ >= limits_.rows || pending_bytes_ >= limits_.size.bytes) flush();
}

std::string KeyedWriter::prepare() {
  flush();
  return {};
}

void KeyedWriter::flush() {
  if (pending_.empty()) return;
  const Batch changes = pending_.size() == 1 ? pending_.front() : concatenate(pending_);
  pending_.clear();
  pending_rows_ = pending_bytes_ = 0;
  store_->apply(changes.select(last_changes(changes.columns_at(key_), changes.rows())));
}

}  // namespace weir
