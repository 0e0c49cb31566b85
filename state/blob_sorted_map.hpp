#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

#include "state/blob.hpp"

namespace weir {

/// A view of a blob as a map between byte strings, in the order of its keys. An empty map is an empty blob.
///
/// Lookups and changes take logarithmic time; those at either end, constant time. Adding or erasing
/// invalidates items.
class BlobSortedMap {
  /// A node of a skip list: this, then a link per level, the value and the key.
  struct Node {
    uint32_t key_size;
    uint32_t value_size;
    uint32_t previous;
    uint32_t levels;
  };

public:
  /// A key and its value, or nothing. Also the map's iterator.
  class Item {
  public:
    Item() = default;
    explicit operator bool() const { return offset_ != 0; }

    std::string_view key() const { return {value_bytes() + node().value_size, node().key_size}; }
    std::string_view value() const { return {value_bytes(), node().value_size}; }
    /// To change in place. Aligned to 4 bytes.
    char* value_bytes() const { return reinterpret_cast<char*>(links() + node().levels); }

    Item next() const { return {base_, links()[0]}; }
    Item previous() const { return {base_, node().previous}; }

    Item operator*() const { return *this; }
    Item& operator++() { return *this = next(); }
    bool operator==(const Item& other) const { return offset_ == other.offset_; }

  private:
    friend BlobSortedMap;
    Item(char* base, uint32_t offset) : base_{base}, offset_{offset} {}
    Node& node() const { return *reinterpret_cast<Node*>(base_ + offset_); }
    uint32_t* links() const { return reinterpret_cast<uint32_t*>(&node() + 1); }

    char* base_ = nullptr;
    uint32_t offset_ = 0;
  };

  /// The room that a map takes besides its items, and about what an item takes.
  static constexpr size_t header_bytes() { return sizeof(Header); }
  static constexpr size_t room_for(size_t item_bytes) {
    return sizeof(Node) + (2 * sizeof(uint32_t)) + item_bytes;
  }

  explicit BlobSortedMap(Blob& blob) : blob_{&blob} {}

  bool empty() const { return blob_->empty(); }
  size_t size() const { return empty() ? 0 : header().size; }
  Item first() const { return item_at(empty() ? 0 : header().first[0]); }
  Item last() const { return item_at(empty() ? 0 : header().last[0]); }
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

private:
  /// Each level skips about eight nodes of the one below.
  static constexpr uint32_t max_levels = 8;
  /// For each level, the offset of a node, or 0.
  using Path = std::array<uint32_t, max_levels>;

  struct Header {
    uint32_t size;
    uint32_t erased_bytes;
    /// Counts insertions, to draw each node's levels from.
    uint32_t insertions;
    /// No node has more.
    uint32_t levels;
    Path first;
    Path last;
  };

  Header& header() const { return blob_->at<Header>(0); }
  Item item_at(uint32_t offset) const { return {blob_->data(), offset}; }
  uint32_t& link_after(uint32_t offset, uint32_t level) const;
  Path path_before(std::string_view key) const;
  static size_t bytes_of(const Node& node);
  Item add_after(Path path, std::string_view key, std::string_view value, std::string_view more);
  Item compact(Item kept);

  Blob* blob_;
};

}  // namespace weir
