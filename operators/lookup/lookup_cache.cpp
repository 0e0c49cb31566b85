#include "operators/lookup/lookup_cache.hpp"

namespace weir {

LookupCache::Answer LookupCache::find(std::string_view key, Millis now) {
  const auto found = by_key_.find(key);
  if (found == by_key_.end()) return nullptr;
  const Position entry = found->second;
  if (is_stale(*entry, now)) {
    erase(entry);
    return nullptr;
  }
  entry->used = now;
  entries_.splice(entries_.end(), entries_, entry);
  return entry->answer;
}

void LookupCache::add(std::string_view key, Answer answer, Millis now) {
  if (answer->empty() && !policy_.keeps_misses) return;
  const int64_t max_keys = policy_.max_keys.value_or(INT64_MAX);
  while (!entries_.empty() && (std::ssize(entries_) >= max_keys || is_stale(entries_.front(), now)))
    erase(entries_.begin());
  const auto entry = entries_.insert(entries_.end(), {std::string{key}, std::move(answer), now, now});
  by_key_.emplace(entry->key, entry);
}

bool LookupCache::is_stale(const Entry& entry, Millis now) const {
  return (policy_.after_write && now - entry.written >= policy_.after_write->millis) ||
         (policy_.after_access && now - entry.used >= policy_.after_access->millis);
}

void LookupCache::erase(Position entry) {
  by_key_.erase(entry->key);
  entries_.erase(entry);
}

}  // namespace weir
