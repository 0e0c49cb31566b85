#include "core/errors.hpp"
#include "core/reconnecting.hpp"
#include "weir/lookup.hpp"

namespace weir {

int LookupOptions::default_retries() { return RetryPolicy::outlasting_a_restart; }

void LookupOptions::declare(OptionTable& table) {
  table.add("lookup.cache", partial_, {{"NONE", false}, {"PARTIAL", true}})
      .doc("`PARTIAL` keeps answers, within at least one of the next three bounds.");
  table.add("lookup.partial-cache.max-rows", policy_.max_keys)
      .at_least(1)
      .doc("For how many keys. The one that was asked for longest ago goes first.");
  table.add("lookup.partial-cache.expire-after-write", policy_.after_write)
      .doc("For how long after the server gave them.");
  table.add("lookup.partial-cache.expire-after-access", policy_.after_access)
      .doc("For how long after their last use.");
  table.add("lookup.partial-cache.cache-missing-key", policy_.keeps_misses)
      .alias("lookup.cache.caching-missing-key")
      .doc("Also remember that a key has no rows.");
  table.add("lookup.cache.max-rows", legacy_max_rows_).doc("If positive, the older way to ask for a cache.");
  table.add("lookup.cache.ttl", legacy_time_to_live_).doc("How long that cache keeps an answer.");
  table.add("lookup.max-retries", max_retries_)
      .at_least(0)
      .doc("How often to connect and ask again when the server fails.");
}

std::optional<LookupCachePolicy> LookupOptions::cache() const {
  if (legacy_max_rows_ > 0 && legacy_time_to_live_.millis > 0) {
    return LookupCachePolicy{legacy_max_rows_, legacy_time_to_live_, std::nullopt, policy_.keeps_misses};
  }
  if (!partial_) return std::nullopt;
  if (!policy_.max_keys && !policy_.after_write && !policy_.after_access) {
    throw input_error("a PARTIAL lookup cache needs a bound")
        .hint("set 'lookup.partial-cache.max-rows' or 'lookup.partial-cache.expire-after-write'");
  }
  return policy_;
}

}  // namespace weir
