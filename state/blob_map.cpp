#include "state/blob_map.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/short_bytes.hpp"

namespace weir {
namespace {

constexpr size_t alignment = 8;
constexpr size_t aligned(size_t size) { return (size + alignment - 1) / alignment * alignment; }

}  // namespace

BlobMap::Item& BlobMap::Item::operator++() {
  do {
    record_ += 1 + (aligned(value_size_ + record_->key_size) / sizeof(Record));
  } while (record_ != end_ && record_->erased != 0);
  return *this;
}

uint32_t* BlobMap::find_cell(std::string_view key, uint32_t hash) const {
  for (uint32_t cell = hash;; ++cell) {
    uint32_t* offset = &cells()[cell & header().cell_mask];
    if (*offset == 0) return offset;
    if (*offset == erased_cell) continue;
    const Item item = item_at(*offset);
    if (item.record_->hash == hash && same_bytes(item.key(), key)) return offset;
  }
}

BlobMap::Item BlobMap::find(std::string_view key, Hash hash) const {
  if (empty()) return {};
  const uint32_t offset = *find_cell(key, static_cast<uint32_t>(hash));
  return offset == 0 ? Item{} : item_at(offset);
}

BlobMap::Item BlobMap::find_or_add(std::string_view key, Hash hash) {
  if (empty() || header().records * 2 > header().cell_mask) rebuild();
  uint32_t* cell = find_cell(key, static_cast<uint32_t>(hash));
  return *cell != 0 ? item_at(*cell) : add(key, static_cast<uint32_t>(hash), cell);
}

BlobMap::Item BlobMap::add(std::string_view key, uint32_t hash, uint32_t* cell) {
  *cell = static_cast<uint32_t>(blob_->size());
  const size_t size = sizeof(Record) + aligned(value_size_ + key.size());
  const Item item = item_at(blob_->extend(size));
  // Zeroing the last word first leaves no stray bytes in the padding.
  std::memset(reinterpret_cast<char*>(item.end_) - alignment, 0, alignment);
  *item.record_ = {.hash = hash, .key_size = static_cast<uint32_t>(key.size()), .erased = 0};
  copy_bytes(std::fill_n(item.value_bytes(), value_size_, '\0'), key);
  ++header().size;
  ++header().records;
  return item;
}

void BlobMap::erase(Item item) {
  if (--header().size == 0) return blob_->clear();
  *find_cell(item.key(), item.record_->hash) = erased_cell;
  item.record_->erased = 1;
  if (item == begin())
    header().first = static_cast<uint32_t>(reinterpret_cast<char*>((++item).record_) - blob_->data());
  // Iteration must not have to skip more than it finds.
  if (header().records > (header().size * 2) + 2) rebuild();
}

void BlobMap::rebuild() {
  const size_t cell_count = std::bit_ceil((size() * 3) + 2);
  const size_t first = sizeof(Header) + (cell_count * sizeof(uint32_t));
  Blob old = std::move(*blob_);
  const BlobMap before{old, value_size_};

  // Reserving the records' room now saves copying them as the blob grows.
  blob_->reserve_more(first + old.size());
  blob_->resize(first);
  std::memset(blob_->data(), 0, first);
  header().cell_mask = static_cast<uint32_t>(cell_count - 1);
  header().first = static_cast<uint32_t>(first);
  for (const Item item : before) {
    const Item copy = add(item.key(), item.record_->hash, find_cell(item.key(), item.record_->hash));
    std::memcpy(copy.value_bytes(), item.value_bytes(), value_size_);
  }
}

}  // namespace weir
