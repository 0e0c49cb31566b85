#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

#include "core/hash.hpp"
#include "core/prefetch.hpp"
#include "state/blob.hpp"

namespace weir {

/// A view of a blob as a hash map from byte strings to values of one size, which iterates in the order
/// of insertion. An empty map is an empty blob.
///
/// Every operation takes amortised constant time. Adding or erasing invalidates items and iterators.
class BlobMap {
  struct Record {
    uint32_t hash;
    uint32_t key_size : 31;
    uint32_t erased : 1;
  };

public:
  /// A key and its value, or nothing. Also the map's iterator.
  class Item {
  public:
    Item() = default;
    explicit operator bool() const { return record_ != end_; }

    std::string_view key() const { return {value_bytes() + value_size_, record_->key_size}; }
    /// Aligned to 8 bytes.
    char* value_bytes() const { return reinterpret_cast<char*>(record_ + 1); }
    template <class T>
      requires(std::is_trivially_copyable_v<T> && alignof(T) <= 8)
    T& value() const {
      return *reinterpret_cast<T*>(value_bytes());
    }

    Item operator*() const { return *this; }
    Item& operator++();
    bool operator==(const Item& other) const { return record_ == other.record_; }

  private:
    friend BlobMap;
    Item(Record* record, Record* end, uint32_t value_size)
        : record_{record}, end_{end}, value_size_{value_size} {}

    Record* record_ = nullptr;
    Record* end_ = nullptr;
    uint32_t value_size_ = 0;
  };

  BlobMap(Blob& blob, size_t value_size) : blob_{&blob}, value_size_{static_cast<uint32_t>(value_size)} {}

  bool empty() const { return blob_->empty(); }
  size_t size() const { return empty() ? 0 : header().size; }
  Item begin() const { return item_at(empty() ? 0 : header().first); }
  Item end() const { return item_at(blob_->size()); }

  /// `hash` may be any hash of the key, as long as it is always the same one.
  Item find(std::string_view key, Hash hash) const;
  /// A new value is all zeros. `key` must not lie in this blob.
  Item find_or_add(std::string_view key, Hash hash);
  Item find(std::string_view key) const { return find(key, hash_bytes(key)); }
  Item find_or_add(std::string_view key) { return find_or_add(key, hash_bytes(key)); }
  /// The hash that an item was added with, as far as another map needs it.
  static Hash hash_of(Item item) { return item.record_->hash; }
  void erase(Item item);

  /// Starts to load what a later `find` of this hash will read first.
  void prefetch(Hash hash) const {
    if (!empty()) weir::prefetch(&cells()[hash & header().cell_mask]);
  }

private:
  /// The blob holds this, then the cells (offsets of records, or 0), then the records.
  struct Header {
    uint32_t size;
    /// Erased ones too.
    uint32_t records;
    uint32_t cell_mask;
    /// The offset of the first record that is not erased.
    uint32_t first;
  };

  static constexpr uint32_t erased_cell = 1;

  Header& header() const { return blob_->at<Header>(0); }
  uint32_t* cells() const { return &blob_->at<uint32_t>(sizeof(Header)); }
  Item item_at(size_t offset) const {
    return {reinterpret_cast<Record*>(blob_->data() + offset),
            reinterpret_cast<Record*>(blob_->data() + blob_->size()), value_size_};
  }
  /// The cell that holds the key, or the free one where it belongs.
  uint32_t* find_cell(std::string_view key, uint32_t hash) const;
  Item add(std::string_view key, uint32_t hash, uint32_t* cell);
  void rebuild();

  Blob* blob_;
  uint32_t value_size_;
};

}  // namespace weir
