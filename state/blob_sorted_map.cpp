#include "state/blob_sorted_map.hpp"

#include <vector>

#include "state/blob_sorted_map_tree.hpp"
#include "state/key_bytes.hpp"

namespace weir {
namespace {

constexpr size_t longest_without_tree = 16;

}  // namespace

uint32_t& BlobSortedMap::link_after(uint32_t offset) const {
  return offset == 0 ? header().first : item_at(offset).node().next;
}

uint32_t& BlobSortedMap::link_before(uint32_t offset) const {
  return offset == 0 ? header().last : item_at(offset).node().previous;
}

BlobSortedMap::Item BlobSortedMap::floor_in_list(std::string_view key) const {
  Item item = last();
  while (item && bytes_less(key, item.key())) item = item.previous();
  return item;
}

BlobSortedMap::Item BlobSortedMap::floor(std::string_view key) const {
  return empty() || header().root_page == 0 ? floor_in_list(key) : Tree{*this, key}.floor();
}

void BlobSortedMap::prefetch(std::span<const Search> searches) {
  std::vector<uint32_t> pages(searches.size());
  for (bool is_top = true, goes_on = true; std::exchange(goes_on, false); is_top = false) {
    for (size_t i = 0; i < searches.size(); ++i) {
      if (is_top ? searches[i].map->empty() : pages[i] == 0) continue;
      pages[i] = Tree::prefetch_after(BlobSortedMap{*searches[i].map}, pages[i], searches[i].key);
      goes_on = goes_on || pages[i] != 0;
    }
  }
}

BlobSortedMap::Item BlobSortedMap::lower_bound(std::string_view key) const {
  const Item item = floor(key);
  if (!item) return first();
  return same_bytes(item.key(), key) ? item : item.next();
}

BlobSortedMap::Item BlobSortedMap::find(std::string_view key) const {
  const Item item = floor(key);
  return item && same_bytes(item.key(), key) ? item : Item{};
}

std::pair<BlobSortedMap::Item, bool> BlobSortedMap::insert(std::string_view key, std::string_view value,
                                                           std::string_view more) {
  if (empty()) {
    blob_->reserve_more(sizeof(Header) + room_for(key.size() + value.size() + more.size()));
    blob_->resize(sizeof(Header));
    header() = {};
  }
  if (header().root_page == 0 && size() == longest_without_tree) Tree::plant(*this);
  const auto insert_after = [&](Item previous, auto index) -> std::pair<Item, bool> {
    if (previous && same_bytes(previous.key(), key)) return {previous, false};
    const Item item = link(previous, key, value, more);
    index(item);
    return {item_at(item.offset_), true};
  };
  if (header().root_page == 0) return insert_after(floor_in_list(key), [](Item /*item*/) {});
  Tree place{*this, key};
  return insert_after(place.floor(), [&](Item item) { place.insert(item); });
}

BlobSortedMap::Item BlobSortedMap::link(Item previous, std::string_view key, std::string_view value,
                                        std::string_view more) {
  const Node node{.key_size = static_cast<uint32_t>(key.size()),
                  .value_size = static_cast<uint32_t>(value.size() + more.size()),
                  .previous = previous.offset_,
                  .next = link_after(previous.offset_)};
  const uint32_t offset = blob_->extend(room_for(key.size() + value.size() + more.size()));
  blob_->at<uint64_t>(blob_->size() - alignment) = 0;  // The padding.
  const Item item = item_at(offset);
  item.node() = node;
  char* out = item.value_bytes();
  for (const std::string_view part : {value, more, key}) out = copy_bytes(out, part);
  link_after(node.previous) = link_before(node.next) = offset;
  ++header().size;
  return item;
}

BlobSortedMap::Item BlobSortedMap::erase(Item item) {
  if (size() == 1) {
    blob_->clear();
    return {};
  }
  if (header().root_page != 0) Tree{*this, item.key()}.erase();
  const Node& node = item.node();
  link_after(node.previous) = node.next;
  link_before(node.next) = node.previous;
  --header().size;
  header().erased_bytes += static_cast<uint32_t>(room_for(size_t{node.key_size} + node.value_size));
  return header().erased_bytes > blob_->size() / 2 ? compact(item.next()) : item.next();
}

BlobSortedMap::Item BlobSortedMap::compact(Item kept) {
  Blob old = std::move(*blob_);
  // Room to grow back to the old size, since a map that is trimmed is usually being added to as well.
  blob_->reserve_more(old.size());
  uint32_t kept_offset = 0;
  for (const Item item : BlobSortedMap{old}) {
    const Item copy = insert(item.key(), item.value()).first;
    if (item == kept) kept_offset = copy.offset_;
  }
  return item_at(kept_offset);
}

// A skip list starts like a header. Its nodes have a number of links where `next` is, and those links before
// the value, the first of them to the next node.
void BlobSortedMap::convert_skip_list() {
  const Blob old = std::move(*blob_);
  for (uint32_t offset = old.at<Header>(0).first; offset != 0;
       offset = old.at<uint32_t>(offset + sizeof(Node))) {
    const Node& node = old.at<Node>(offset);
    const std::string_view bytes = old.view().substr(offset + sizeof(Node) + (node.next * sizeof(uint32_t)));
    insert(bytes.substr(node.value_size, node.key_size), bytes.substr(0, node.value_size));
  }
}

}  // namespace weir
