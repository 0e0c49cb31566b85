#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "state/blob_sorted_map.hpp"
#include "weir/values.hpp"

namespace weir {

/// One search of a map's B+ tree, and a change at the place that it found.
///
/// Pages hold the start of each key, so a search seldom touches an item. They are not merged, since the map
/// is rebuilt before many are sparse. Until then an erased item can still separate two pages.
class BlobSortedMap::Tree {
public:
  /// Gives a map that has no tree one.
  static void plant(BlobSortedMap map);

  /// Starts to load the page or the item that a search for `key` comes to after `page`, or first if that
  /// is 0. Gives the page, or 0 for the item.
  static uint32_t prefetch_after(BlobSortedMap map, uint32_t page, std::string_view key);

  Tree(BlobSortedMap map, std::string_view key);

  /// The last item whose key is not greater than the one searched for.
  Item floor() const;
  /// `item` has the key searched for, and follows `floor`.
  void insert(Item item);
  /// Removes `floor`, which must have the key searched for and must not be the only item.
  void erase();

private:
  static constexpr uint32_t page_slots = 32;
  /// A page comes from a split of half as many below it, so 4 GB cannot fill a deeper tree.
  static constexpr size_t max_depth = 10;

  struct Slot {
    uint64_t start_high;
    uint64_t start_low;
    /// In a leaf, an item. Above, one whose key is at most those in `page`, except in a page's first slot.
    uint32_t item;
    /// 0 in a leaf.
    uint32_t page;

    UInt128 start() const { return (UInt128{start_high} << 64U) | start_low; }
  };
  /// Empty only once it has left the tree.
  struct Page {
    uint64_t size;
    std::array<Slot, page_slots> slots;
  };
  struct Step {
    uint32_t page;
    uint32_t position;
  };

  static Slot slot_of(Item item);
  static uint32_t add_page(Blob& blob);
  Page& page_at(uint32_t offset) const { return map_.blob_->at<Page>(offset); }
  bool is_after_key(const Slot& slot) const;
  static size_t position_by_start(const Page& page, UInt128 start);
  /// That of the last slot that is not after the key, or else 0.
  size_t position_in(const Page& page) const;
  /// Whether the key surely belongs in `leaf`, and no change there would reach the pages above.
  bool stays_in(const Page& leaf) const;

  BlobSortedMap map_;
  std::string_view key_;
  UInt128 start_;
  /// Down to a leaf, from the root or from as far up as a change can reach.
  std::array<Step, max_depth> path_{};
  size_t depth_ = 0;
  bool is_before_leaf_ = false;
};

}  // namespace weir
