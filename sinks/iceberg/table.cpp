#include "sinks/iceberg/table.hpp"

#include <algorithm>
#include <chrono>
#include <random>
#include <thread>

#include "core/errors.hpp"

namespace weir::iceberg {
namespace {

TableMetadata load_or_create(CatalogEntry& entry, const NewTable& table) {
  std::optional<TableMetadata> found = entry.load();
  if (!found) {
    entry.create(table);
    found = entry.load();
  }
  if (!found) throw environment_error("the catalog does not show it, though it was made");
  return std::move(*found);
}

}  // namespace

Table::Table(const Declaration& declared)
    : files_{declared.file_settings},
      entry_{declared.catalog == CatalogKind::rest
                 ? rest_entry(declared.rest, declared.warehouse, declared.name)
                 : hadoop_entry(files_, *declared.warehouse, declared.name)},
      metadata_{load_or_create(*entry_, declared.new_table)} {}

void Table::reload() {
  std::optional<TableMetadata> found = entry_->load();
  if (!found || found->uuid != metadata_.uuid)
    throw input_error("it was dropped or replaced while the job ran");
  metadata_ = std::move(*found);
}

void Table::contend(const std::function<bool()>& attempt) {
  constexpr unsigned most_attempts = 100;
  constexpr unsigned longest_pause_millis = 2000;
  for (unsigned attempts = 1;; ++attempts) {
    reload();
    if (attempt()) return;
    if (attempts == most_attempts)
      throw environment_error("other writers committed first, {} times in a row", attempts);
    // Pauses of random length keep two writers from meeting again.
    const unsigned longest = std::min(20 * attempts, longest_pause_millis);
    std::this_thread::sleep_for(std::chrono::milliseconds{std::random_device{}() % longest});
  }
}

// The catalog has the last word on the id, so it is read back.
int Table::unpartitioned_spec_id() {
  if (metadata_.unpartitioned_spec() == nullptr) {
    contend([this] {
      if (metadata_.unpartitioned_spec() != nullptr) return true;
      commit({.adds_unpartitioned_spec = true});
      return false;
    });
  }
  return metadata_.unpartitioned_spec()->id;
}

}  // namespace weir::iceberg
