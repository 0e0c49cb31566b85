#include "state/entry_pool.hpp"

#include <cstring>

#include "core/errors.hpp"
#include "state/objects.hpp"

namespace weir {
namespace {

/// Stands before a record's key, its slots, and each of its blobs and objects with its size.
struct [[gnu::packed]] RecordHeader {
  Hash hash;
  Millis timer;
  uint32_t key_size;
  uint8_t age;
};

std::string_view take(std::string_view& records, size_t size) {
  if (size > records.size()) throw input_error("a record of state is cut short");
  const std::string_view taken = records.substr(0, size);
  records.remove_prefix(size);
  return taken;
}

}  // namespace

EntryPool::EntryPool(EntryLayout layout)
    : layout_{std::move(layout)},
      stride_{(layout_.size_ + alignof(Int128) - 1) / alignof(Int128) * alignof(Int128)} {}

EntryPool::~EntryPool() {
  for (uint32_t id = 0; id < id_bound_; ++id) {
    if (!is_erased(at(id))) free_contents(at(id));
  }
}

Hash EntryPool::signature() const {
  Hash signature = hash_combine(slot_bytes(), layout_.routes_items_ ? 1 : 0);
  for (const Slot<Blob> blob : layout_.blobs_)
    signature = hash_combine(signature, blob.offset - sizeof(Entry::Header));
  for (const auto& object : layout_.objects_) signature = hash_combine(signature, ~Hash{object.slot.offset});
  return signature;
}

uint32_t EntryPool::take_id() {
  if (!free_ids_.empty()) {
    const uint32_t id = free_ids_.back();
    free_ids_.pop_back();
    return id;
  }
  if (id_bound_ == max_entries) throw input_error("one partition has more than {} keys", max_entries);
  if (id_bound_ % chunk_entries == 0) chunks_.push_back(std::make_unique<Buffer>(chunk_entries * stride_));
  return id_bound_++;
}

Entry EntryPool::add(Key key) {
  const uint32_t id = take_id();
  const Entry entry = at(id);
  std::memset(static_cast<void*>(entry.header_), 0, stride_);
  Entry::Header& header = *entry.header_;
  header.hash = key.hash;
  header.timer = Entry::no_timer;
  header.id = id;
  char* key_bytes = header.key.data();
  if (key.bytes.size() > Entry::inline_key_size)
    store(header.key.data(), key_bytes = new char[key.bytes.size()]);
  header.key_size = static_cast<uint32_t>(key.bytes.size());
  copy_bytes(key_bytes, key.bytes);
  return entry;
}

void EntryPool::free_slots(Entry entry) const {
  for (const Slot<Blob> blob : layout_.blobs_) entry[blob].clear();
  for (const auto& [slot, type] : layout_.objects_) type->destroy(entry[slot]);
}

void EntryPool::reset(Entry entry) {
  free_slots(entry);
  std::memset(static_cast<void*>(entry.header_ + 1), 0, slot_bytes());
}

void EntryPool::free_contents(Entry entry) {
  free_slots(entry);
  if (entry.header_->key_size > Entry::inline_key_size) delete[] entry.long_key();
}

void EntryPool::erase(Entry entry) {
  free_contents(entry);
  entry.header_->key_size = Entry::erased_key_size;
  entry.header_->timer = Entry::no_timer;
  free_ids_.push_back(entry.header_->id);
}

void EntryPool::close_gaps() {
  uint32_t kept = 0;
  for (uint32_t id = 0; id < id_bound_; ++id) {
    if (is_erased(at(id))) continue;
    std::memmove(static_cast<void*>(at(kept).header_), at(id).header_, stride_);
    at(kept).header_->id = kept;
    ++kept;
  }
  id_bound_ = kept;
  chunks_.resize((kept + chunk_entries - 1) / chunk_entries);
  free_ids_ = std::vector<uint32_t>{};
}

size_t EntryPool::memory_bytes() const {
  constexpr uint32_t sample_size = 2048;
  // Odd, so that entries which alternate in kind are all seen.
  const uint32_t step = (id_bound_ / sample_size) | 1U;
  size_t bytes = 0;
  for (uint64_t id = 0; id < id_bound_; id += step) {
    const Entry entry = at(id);
    if (is_erased(entry)) continue;
    if (entry.header_->key_size > Entry::inline_key_size) bytes += entry.header_->key_size;
    for (const Slot<Blob> blob : layout_.blobs_) bytes += entry[blob].capacity();
  }
  return (bytes * step) + (id_bound_ * stride_);
}

void EntryPool::append_record(std::string& records, Entry entry) const {
  const Entry::Header& header = *entry.header_;
  records += bytes_of(RecordHeader{header.hash, header.timer, header.key_size, header.age});
  records += entry.key().bytes;
  const size_t slots = records.size();
  records.append(reinterpret_cast<const char*>(&header + 1), slot_bytes());
  for (const Slot<Blob> blob : layout_.blobs_) {
    std::memset(&records[slots + blob.offset - sizeof header], 0, sizeof(Blob));
    records += bytes_of(static_cast<uint32_t>(entry[blob].size()));
    records += entry[blob].view();
  }
  for (const auto& [slot, type] : layout_.objects_) {
    std::memset(&records[slots + slot.offset - sizeof header], 0, sizeof(void*));
    const size_t start = records.append(sizeof(uint32_t), '\0').size();
    if (entry[slot] != nullptr) append_object(records, *type, entry[slot]);
    if (records.size() - start > UINT32_MAX) throw input_error("the state of one key is larger than 4 GB");
    store(&records[start - sizeof(uint32_t)], static_cast<uint32_t>(records.size() - start));
  }
}

void EntryPool::take_record(std::string_view& records, Record& record) const {
  const auto header = load<RecordHeader>(take(records, sizeof(RecordHeader)).data());
  record.key = {take(records, header.key_size), header.hash};
  record.timer = header.timer;
  record.age = header.age;
  record.slots = take(records, slot_bytes());
  record.blobs.resize(layout_.blobs_.size() + layout_.objects_.size());
  for (std::string_view& blob : record.blobs)
    blob = take(records, load<uint32_t>(take(records, sizeof(uint32_t)).data()));
}

void EntryPool::fill(Entry entry, const Record& record, uint32_t format) const {
  entry.header_->age = record.age;
  record.slots.copy(reinterpret_cast<char*>(entry.header_ + 1), record.slots.size());
  auto stored = record.blobs.begin();
  for (const Slot<Blob> blob : layout_.blobs_) std::construct_at(&entry[blob])->append(*stored++);
  for (const auto& [slot, type] : layout_.objects_) {
    if (const std::string_view bytes = *stored++; !bytes.empty())
      load_object(bytes, *type, entry[slot] = type->create());
  }
  for (const auto& [to_format, convert] : layout_.migrations_) {
    if (format < to_format) convert(entry);
  }
}

}  // namespace weir
