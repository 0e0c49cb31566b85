#pragma once

#include <list>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "weir/lookup.hpp"

namespace weir {

/// Recent answers to lookups, by packed key. It is no state: a job that resumes asks again.
class LookupCache {
public:
  /// The packed rows that a key found.
  using Answer = std::shared_ptr<const std::vector<std::string>>;

  explicit LookupCache(LookupCachePolicy policy) : policy_{policy} {}

  /// Null if there is none that is fresh.
  Answer find(std::string_view key, Millis now);
  /// For a key that `find` has just missed.
  void add(std::string_view key, Answer answer, Millis now);

private:
  struct Entry {
    std::string key;
    Answer answer;
    Millis written;
    Millis used;
  };
  using Position = std::list<Entry>::iterator;

  bool is_stale(const Entry& entry, Millis now) const;
  void erase(Position entry);

  LookupCachePolicy policy_;
  /// The least recently used comes first.
  std::list<Entry> entries_;
  std::unordered_map<std::string_view, Position> by_key_;
};

}  // namespace weir
