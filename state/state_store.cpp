#include "state/state_store.hpp"

namespace weir {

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

}  // namespace weir
