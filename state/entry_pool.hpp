#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "state/entry.hpp"

namespace weir {

/// The memory of a table's entries. They have small ids and never move.
class EntryPool {
public:
  explicit EntryPool(EntryLayout layout);
  EntryPool(EntryPool&&) = delete;
  EntryPool& operator=(EntryPool&&) = delete;
  EntryPool(const EntryPool&) = delete;
  EntryPool& operator=(const EntryPool&) = delete;
  ~EntryPool();

  const EntryLayout& layout() const { return layout_; }
  /// Differs, as far as possible, between layouts whose records do.
  Hash signature() const;

  /// Every id is below this. Some belong to erased entries.
  uint32_t id_bound() const { return id_bound_; }
  Entry at(uint32_t id) const {
    return Entry{reinterpret_cast<Entry::Header*>(chunks_[id / chunk_entries]->data() +
                                                  (id % chunk_entries * stride_))};
  }
  static bool is_erased(Entry entry) { return entry.header_->key_size == Entry::erased_key_size; }

  Entry add(Key key);
  void reset(Entry entry);
  void erase(Entry entry);
  /// Moves entries into the gaps and frees the rest. This is the one thing that changes ids and handles.
  void close_gaps();
  size_t memory_bytes() const;

  /// An entry as a snapshot stores it. Its layout is part of the checkpoint format.
  struct Record {
    Key key;
    Millis timer;
    uint8_t age;
    /// With zeros for the blobs and the objects.
    std::string_view slots;
    /// Then the objects, of which a null one is empty.
    std::vector<std::string_view> blobs;
  };
  void append_record(std::string& records, Entry entry) const;
  /// Reads the first of `records`, and moves past it.
  void take_record(std::string_view& records, Record& record) const;
  /// Fills the slots of a new entry, from a checkpoint of that `format`.
  void fill(Entry entry, const Record& record, uint32_t format) const;

private:
  static constexpr uint32_t chunk_entries = 1024;
  static constexpr uint32_t max_entries = 1U << 31U;

  uint32_t take_id();
  size_t slot_bytes() const { return layout_.size_ - sizeof(Entry::Header); }
  void free_slots(Entry entry) const;
  void free_contents(Entry entry);

  EntryLayout layout_;
  size_t stride_;
  std::vector<std::unique_ptr<Buffer>> chunks_;
  uint32_t id_bound_ = 0;
  std::vector<uint32_t> free_ids_;
};

}  // namespace weir
