#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include "state/blob.hpp"

namespace weir {

/// A view of a blob as a map between byte strings, in the order of its keys. An empty map is an empty blob.
///
/// Lookups and changes take logarithmic time. Adding or erasing invalidates items.
///
/// The items are a linked list, which is searched through a B+ tree once it is long. Nothing is freed until
/// half of the blob is, and then the map is rebuilt.
class BlobSortedMap {
  /// The value and the key follow it.
  struct Node {
    uint32_t key_size;
    uint32_t value_size;
    uint32_t previous;
    uint32_t next;
  };

public:
  /// A key and its value, or nothing. Also the map's iterator.
  class Item {
  public:
    Item() = default;
    explicit operator bool() const { return offset_ != 0; }

    std::string_view key() const { return {value_bytes() + node().value_size, node().key_size}; }
    std::string_view value() const { return {value_bytes(), node().value_size}; }
    /// To change in place. Aligned to 8 bytes.
    char* value_bytes() const { return base_ + offset_ + sizeof(Node); }

    Item next() const { return {base_, node().next}; }
    Item previous() const { return {base_, node().previous}; }

    Item operator*() const { return *this; }
    Item& operator++() { return *this = next(); }
    bool operator==(const Item& other) const { return offset_ == other.offset_; }

  private:
    friend BlobSortedMap;
    Item(char* base, uint32_t offset) : base_{base}, offset_{offset} {}
    Node& node() const { return *reinterpret_cast<Node*>(base_ + offset_); }

    char* base_ = nullptr;
    uint32_t offset_ = 0;
  };

  /// The room that a map takes besides its items, and what an item takes.
  static constexpr size_t header_bytes() { return sizeof(Header); }
  static constexpr size_t room_for(size_t item_bytes) {
    return sizeof(Node) + ((item_bytes + alignment - 1) / alignment * alignment);
  }

  explicit BlobSortedMap(Blob& blob) : blob_{&blob} {
    if (!empty() && header().skip_list_levels != 0) [[unlikely]]
      convert_skip_list();
  }

  bool empty() const { return blob_->empty(); }
  size_t size() const { return empty() ? 0 : header().size; }
  Item first() const { return item_at(empty() ? 0 : header().first); }
  Item last() const { return item_at(empty() ? 0 : header().last); }
  Item begin() const { return first(); }
  static Item end() { return {}; }

  Item find(std::string_view key) const;
  /// The first item whose key is not less than `key`.
  Item lower_bound(std::string_view key) const;
  /// The last item whose key is not greater than `key`.
  Item floor(std::string_view key) const;

  /// Adds the key with the value `value` + `more`, unless it is there; says whether it did. None of the
  /// three may lie in this blob.
  std::pair<Item, bool> insert(std::string_view key, std::string_view value, std::string_view more = {});
  /// Returns the next item.
  Item erase(Item item);

  struct Search {
    Blob* map;
    std::string_view key;
  };
  /// Starts to load what these searches will read, a level at a time, so that their cache misses overlap.
  static void prefetch(std::span<const Search> searches);

private:
  class Tree;
  static constexpr size_t alignment = 8;

  /// Items and pages are known by their offsets, and none by 0.
  struct Header {
    uint32_t size;
    uint32_t erased_bytes;
    uint32_t root_page;
    /// Zero, but in a map from a checkpoint of format 1.
    uint32_t skip_list_levels;
    uint32_t first;
    uint32_t last;
    /// Where the last search ended, as the next often does.
    uint32_t recent_leaf;
    uint32_t padding;
  };

  Header& header() const { return blob_->at<Header>(0); }
  Item item_at(uint32_t offset) const { return {blob_->data(), offset}; }
  uint32_t& link_after(uint32_t offset) const;
  uint32_t& link_before(uint32_t offset) const;
  Item floor_in_list(std::string_view key) const;
  Item link(Item previous, std::string_view key, std::string_view value, std::string_view more);
  Item compact(Item kept);
  void convert_skip_list();

  Blob* blob_;
};

}  // namespace weir
