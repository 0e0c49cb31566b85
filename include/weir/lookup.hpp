#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "weir/batch.hpp"
#include "weir/connector.hpp"

namespace weir {

/// Finds rows by key for one partition of a lookup join. It has a thread of its own, so it may wait.
class LookupClient {
public:
  struct Found {
    /// Dense, with every physical column. One that is not used may be a constant NULL.
    Batch rows;
    /// For each row, the key that found it.
    std::vector<RowIndex> keys;
  };

  virtual ~LookupClient() = default;

  /// `keys` is dense and not empty, and has neither NULLs nor repeats. Its columns have the types of the
  /// table's, but for the width of integers and text. After an error of the environment, a new client is
  /// asked.
  virtual Found find(const Batch& keys) = 0;
};

struct LookupRequest {
  /// The physical columns whose values are given.
  std::vector<int> key;
  /// Those that are read, in ascending order.
  std::vector<int> columns;
};

/// How long, and for how many keys, answers are kept.
struct LookupCachePolicy {
  std::optional<int64_t> max_keys;
  std::optional<Duration> after_write;
  std::optional<Duration> after_access;
  bool keeps_misses = true;
};

/// Flink's `lookup.` options.
class LookupOptions {
public:
  void declare(OptionTable& table);

  /// Unset if nothing is cached. Throws if the options contradict each other.
  std::optional<LookupCachePolicy> cache() const;
  int max_retries() const { return max_retries_; }

private:
  static int default_retries();

  bool partial_ = false;
  LookupCachePolicy policy_;
  int64_t legacy_max_rows_ = -1;
  Duration legacy_time_to_live_{10'000};
  int max_retries_ = default_retries();
};

struct TableLookup {
  /// If not empty, the only key that rows can be found by.
  std::vector<int> only_key;
  std::optional<LookupCachePolicy> cache;
  int max_retries = 0;
  std::function<std::unique_ptr<LookupClient>(const LookupRequest&)> connect;
};

}  // namespace weir
