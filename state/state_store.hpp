#pragma once

#include <memory>
#include <vector>

#include "state/keyed_state.hpp"

namespace weir {

/// All the state of one task. Its host owns it, and the task reaches it through `TaskContext::state`.
///
/// An operator keeps nothing anywhere else but scratch space, the last watermark, and changes that it
/// emits in `on_flush`.
class StateStore {
public:
  /// A task adds its tables when it is made, always in the same order.
  KeyedState& add(EntryLayout layout) {
    return *tables_.emplace_back(std::make_unique<KeyedState>(std::move(layout)));
  }

  /// In all tables.
  size_t entry_count() const;
  size_t memory_bytes() const;

private:
  std::vector<std::unique_ptr<KeyedState>> tables_;
};

}  // namespace weir
