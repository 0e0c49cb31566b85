#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "state/keyed_state.hpp"

namespace weir {

/// Rises with any change to the files of checkpoints, to the layout of an operator's state, or to the hash of
/// keys.
inline constexpr uint32_t checkpoint_format = 3;

/// Some entries of one table of a snapshot.
struct StateBlock {
  uint32_t table = 0;
  /// Of the table's layout.
  Hash signature = 0;
  std::string records;
  /// Of the checkpoint that it was read from, which stores this once for all its blocks.
  uint32_t format = checkpoint_format;
};

/// All the state of one task. Its host owns it, and the task reaches it through `TaskContext::state`.
///
/// An operator keeps nothing anywhere else but scratch space, the last watermark, and changes that it
/// emits in `on_flush`.
class StateStore {
public:
  /// A task adds its tables when it is made, always in the same order.
  KeyedState& add(EntryLayout layout);
  /// For a table that older checkpoints lack. It comes after the others, and stays out of the `signature`.
  KeyedState& add_optional(EntryLayout layout) {
    return *tables_.emplace_back(std::make_unique<KeyedState>(std::move(layout)));
  }

  bool has_tables() const { return !tables_.empty(); }
  /// Of the layouts of the tables.
  Hash signature() const { return signature_; }

  /// In all tables.
  size_t entry_count() const;
  size_t memory_bytes() const;

  /// Takes no time. Call it right after `Operator::on_flush`, and not before the last snapshot is drained.
  void begin_snapshot();
  /// The next megabyte or so of the state as it was then, or nothing at the end. The task may run in between.
  std::optional<StateBlock> next_block();
  /// Adds the entries of a block that belong to `owned`. Throws if the block is of another kind of task.
  void restore(const StateBlock& block, KeyGroups owned);

  /// Does a short stretch of a sweep, and says whether that completed it. A sweep erases the entries with no
  /// timer that were not written during the last `max_age` sweeps. Call it right after `Operator::on_flush`.
  bool sweep(uint8_t max_age);

private:
  std::vector<std::unique_ptr<KeyedState>> tables_;
  Hash signature_ = 0;
  size_t swept_tables_ = 0;
};

}  // namespace weir
