#pragma once

#include <memory>
#include <string>
#include <vector>

#include "weir/options.hpp"
#include "weir/sink.hpp"

namespace weir {

/// A store that holds one row per key.
class KeyedStore {
public:
  virtual ~KeyedStore() = default;

  /// Deletes the key of each retraction and overwrites that of each other row. No key comes twice, so the
  /// order is free. Returns once the store has it all.
  virtual void apply(const Batch& changes) = 0;
};

struct FlushLimits {
  int64_t rows = 10'000;
  ByteSize size{8 << 20};

  void declare(OptionTable& table);
};

/// Gathers changes and gives a store the net change of each key, so that an update never shows as a delete.
/// It flushes when it is full, when its input pauses, and at each barrier.
class KeyedWriter final : public SinkWriter {
public:
  KeyedWriter(std::unique_ptr<KeyedStore> store, std::vector<int> key, FlushLimits limits);

  void write(const Batch& batch) override;
  void on_pause() override { flush(); }
  std::string prepare() override;

private:
  void flush();

  std::unique_ptr<KeyedStore> store_;
  std::vector<int> key_;
  FlushLimits limits_;
  std::vector<Batch> pending_;
  int64_t pending_rows_ = 0;
  int64_t pending_bytes_ = 0;
};

}  // namespace weir
