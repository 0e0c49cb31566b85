#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "core/reconnecting.hpp"
#include "sinks/keyed_writer.hpp"
#include "weir/connector.hpp"

namespace weir {

struct KeyedSinkOptions {
  FlushLimits limits;
  Duration interval{1000};
  int max_retries = RetryPolicy::outlasting_a_restart;
  std::optional<int> parallelism;

  void declare(OptionTable& table);
};

using StoreFactory = std::function<std::unique_ptr<KeyedStore>(const TaskContext&)>;

/// Writes through `KeyedWriter`s, and replaces a store whose server or network has failed. Without a `key`
/// it takes only inserts.
TableSink keyed_sink(StoreFactory connect, const std::vector<int>& key, const KeyedSinkOptions& options,
                     Netting netting = Netting::by_writer);

}  // namespace weir
