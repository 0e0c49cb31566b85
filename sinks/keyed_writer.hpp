#pragma once

#include <memory>
#include <string>
#include <vector>

#include <boost/unordered/unordered_flat_set.hpp>

#include "state/row_codec.hpp"
#include "weir/options.hpp"
#include "weir/sink.hpp"

namespace weir {

/// A store that holds one row per key.
class KeyedStore {
public:
  virtual ~KeyedStore() = default;

  /// See `SinkWriter::use_lease`.
  virtual void use_lease(const std::function<void()>& /*await_lease*/) {}

  /// Deletes the key of each retraction and overwrites that of each other row. Unless the store does the
  /// netting, no key comes twice, so the order is free. Returns once the store has it all.
  virtual void apply(const Batch& changes) = 0;

  /// What the store now has, or lacks, for the key of each row, in a form that `put_back` takes.
  virtual std::string read_prior(const Batch& changes) = 0;
  virtual void put_back(std::string_view prior) = 0;
};

/// Who reduces the changes of a key to one. The store must, if a change may leave part of an earlier one.
enum class Netting : uint8_t { by_writer, by_store };

struct FlushLimits {
  int64_t rows = 10'000;
  ByteSize size{8 << 20};

  void declare(OptionTable& table);
};

/// Gathers changes and gives a store the net change of each key, so that an update never shows as a delete.
/// It flushes when it is full, when its input pauses, and at each barrier. Without a key, every row counts.
///
/// A replay may take another path, and never mention a key that was written after the checkpoint. So if
/// `changes` can delete, each key's prior row is logged before its first write after a barrier.
class KeyedWriter final : public SinkWriter {
public:
  KeyedWriter(std::unique_ptr<KeyedStore> store, std::vector<int> key, FlushLimits limits,
              ChangeSet changes = ChangeSet::upserts(), Netting netting = Netting::by_writer);

  void use_checkpoints(const SinkCheckpoints& checkpoints) override;
  void use_lease(const std::function<void()>& await_lease) override { store_->use_lease(await_lease); }
  void write(const Batch& batch) override;
  void on_pause() override { flush(); }
  std::string prepare() override;
  void undo(std::string_view record) override { store_->put_back(record); }

private:
  void flush();
  void log_prior_rows(const Batch& changes);

  std::unique_ptr<KeyedStore> store_;
  std::vector<int> key_;
  FlushLimits limits_;
  bool nets_;
  std::vector<Batch> pending_;
  int64_t pending_rows_ = 0;
  int64_t pending_bytes_ = 0;

  bool can_delete_;
  /// Unset if there is no need to log.
  std::function<void(std::string_view)> log_undo_;
  RowPacker key_packer_;
  boost::unordered_flat_set<std::string> logged_keys_;
};

}  // namespace weir
