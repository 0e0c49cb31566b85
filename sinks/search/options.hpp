#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/reconnecting.hpp"
#include "weir/options.hpp"

namespace weir::search {

struct ServerOptions {
  /// With a scheme, and without a slash at the end.
  std::vector<std::string> hosts;
  std::string path_prefix;
  std::optional<std::string> username;
  std::optional<std::string> password;
  std::optional<std::string> trust_store;
  std::string trust_store_password;
  bool insecure = false;
  Duration connection_timeout{10'000};
  /// Longer than the minute for which the server itself waits for a shard.
  Duration socket_timeout{120'000};

  void declare(OptionTable& table);
};

/// How to wait for a server that is busy.
struct Backoff {
  enum class Strategy : uint8_t { disabled, constant, exponential };

  Strategy strategy = Strategy::exponential;
  int max_retries = 20;
  Duration delay{50};

  void declare(OptionTable& table);
  /// Unset if there is to be no further try.
  std::optional<Millis> pause_after(int retries) const;
};

struct BulkOptions {
  /// Of one request. Not positive: no limit.
  int max_actions = 1000;
  ByteSize max_size{2 << 20};
  Backoff backoff;
  int max_retries = RetryPolicy::outlasting_a_restart;

  void declare(OptionTable& table);
};

/// Those of Flink's that are only checked.
struct UnusedOptions {
  std::optional<Duration> interval;
  std::optional<bool> flush_on_checkpoint;
  std::optional<int> retries_on_conflict;
  std::optional<Duration> request_timeout;

  void declare(OptionTable& table);
};

struct SearchOptions {
  ServerOptions server;
  std::string index;
  std::string key_delimiter = "_";
  std::optional<FormatChoice> format;
  BulkOptions bulk;
  std::optional<int> parallelism;
  UnusedOptions unused;

  void declare(OptionTable& table);
};

/// Also checks the options against each other. The result has a format.
SearchOptions read_search_options(Options given);

}  // namespace weir::search
