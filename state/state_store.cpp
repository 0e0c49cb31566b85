#include "state/state_store.hpp"

#include "core/errors.hpp"

namespace weir {

KeyedState& StateStore::add(EntryLayout layout) {
  KeyedState& table = add_optional(std::move(layout));
  signature_ = hash_combine(signature_, table.pool_.signature());
  return table;
}

size_t StateStore::entry_count() const {
  size_t count = 0;
  for (const auto& table : tables_) count += table->size();
  return count;
}

size_t StateStore::memory_bytes() const {
  size_t bytes = 0;
  for (const auto& table : tables_) bytes += table->memory_bytes();
  return bytes;
}

void StateStore::begin_snapshot() {
  for (const auto& table : tables_) table->begin_snapshot();
}

std::optional<StateBlock> StateStore::next_block() {
  for (uint32_t table = 0; table < tables_.size(); ++table) {
    if (std::optional<std::string> records = tables_[table]->next_records()) {
      return StateBlock{table, tables_[table]->pool_.signature(), std::move(*records)};
    }
  }
  return std::nullopt;
}

void StateStore::restore(const StateBlock& block, KeyGroups owned) {
  if (block.table >= tables_.size() || block.signature != tables_[block.table]->pool_.signature()) {
    throw input_error("the stored state has another layout");
  }
  tables_[block.table]->restore(block.records, block.format, owned);
}

bool StateStore::sweep(uint8_t max_age) {
  while (swept_tables_ < tables_.size() && tables_[swept_tables_]->sweep(max_age)) ++swept_tables_;
  if (swept_tables_ < tables_.size()) return false;
  swept_tables_ = 0;
  return true;
}

}  // namespace weir
