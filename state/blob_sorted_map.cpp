#include "state/blob_sorted_map.hpp"

#include <algorithm>
#include <bit>

#include "core/hash.hpp"
#include "state/key_bytes.hpp"

namespace weir {

uint32_t& BlobSortedMap::link_after(uint32_t offset, uint32_t level) const {
  return offset == 0 ? header().first[level] : item_at(offset).links()[level];
}

BlobSortedMap::Path BlobSortedMap::path_before(std::string_view key) const {
  if (bytes_less(last().key(), key)) return header().last;
  Path path{};
  if (!bytes_less(first().key(), key)) return path;
  uint32_t offset = 0;
  for (uint32_t level = header().levels; level-- > 0;) {
    for (uint32_t next = link_after(offset, level); next != 0 && bytes_less(item_at(next).key(), key);) {
      offset = next;
      next = link_after(offset, level);
    }
    path[level] = offset;
  }
  return path;
}

BlobSortedMap::Item BlobSortedMap::lower_bound(std::string_view key) const {
  return empty() ? Item{} : item_at(link_after(path_before(key)[0], 0));
}

BlobSortedMap::Item BlobSortedMap::find(std::string_view key) const {
  const Item item = lower_bound(key);
  return item && item.key() == key ? item : Item{};
}

BlobSortedMap::Item BlobSortedMap::floor(std::string_view key) const {
  const Item item = lower_bound(key);
  if (!item) return last();
  return item.key() == key ? item : item.previous();
}

std::pair<BlobSortedMap::Item, bool> BlobSortedMap::insert(std::string_view key, std::string_view value,
                                                           std::string_view more) {
  if (empty()) {
    blob_->resize(sizeof(Header));
    header() = {};
    return {add_after({}, key, value, more), true};
  }
  const Path path = path_before(key);
  if (const Item found = item_at(link_after(path[0], 0)); found && !bytes_less(key, found.key()))
    return {found, false};
  return {add_after(path, key, value, more), true};
}

size_t BlobSortedMap::bytes_of(const Node& node) {
  const size_t payload = size_t{node.key_size} + node.value_size + alignof(Node) - 1;
  return sizeof(Node) + (node.levels * sizeof(uint32_t)) + (payload / alignof(Node) * alignof(Node));
}

BlobSortedMap::Item BlobSortedMap::add_after(Path path, std::string_view key, std::string_view value,
                                             std::string_view more) {
  const auto zero_bits = static_cast<uint32_t>(std::countl_zero(hash_combine(0, ++header().insertions)));
  const Node node{.key_size = static_cast<uint32_t>(key.size()),
                  .value_size = static_cast<uint32_t>(value.size() + more.size()),
                  .previous = path[0],
                  .levels = std::min(1 + (zero_bits / 3), max_levels)};
  const uint32_t offset = blob_->extend(bytes_of(node));
  const Item item = item_at(offset);
  blob_->at<uint32_t>(blob_->size() - sizeof(uint32_t)) = 0;  // The padding.
  item.node() = node;
  char* out = item.value_bytes();
  for (const std::string_view part : {value, more, key}) out += part.copy(out, part.size());

  for (uint32_t level = 0; level < node.levels; ++level) {
    item.links()[level] = std::exchange(link_after(path[level], level), offset);
    if (item.links()[level] == 0) header().last[level] = offset;
  }
  if (item.next()) item.next().node().previous = offset;
  ++header().size;
  header().levels = std::max(header().levels, node.levels);
  return item;
}

BlobSortedMap::Item BlobSortedMap::erase(Item item) {
  if (size() == 1) {
    blob_->clear();
    return {};
  }
  // Seven nodes in eight are on the lowest level only, and need no search.
  const Path path = item.node().levels == 1 ? Path{item.node().previous} : path_before(item.key());
  for (uint32_t level = 0; level < item.node().levels; ++level) {
    link_after(path[level], level) = item.links()[level];
    if (item.links()[level] == 0) header().last[level] = path[level];
  }
  const Item next = item.next();
  if (next) next.node().previous = path[0];
  --header().size;
  header().erased_bytes += static_cast<uint32_t>(bytes_of(item.node()));
  return header().erased_bytes > blob_->size() / 2 ? compact(next) : next;
}

BlobSortedMap::Item BlobSortedMap::compact(Item kept) {
  Blob old = std::move(*blob_);
  const BlobSortedMap before{old};
  // Room to grow back to the old size, since a map that is trimmed is usually being added to as well.
  blob_->reserve_more(old.size());
  blob_->resize(sizeof(Header));
  header() = {.insertions = before.header().insertions};
  uint32_t kept_offset = 0;
  for (const Item item : before) {
    const Item copy = add_after(header().last, item.key(), item.value(), {});
    if (item == kept) kept_offset = copy.offset_;
  }
  return item_at(kept_offset);
}

}  // namespace weir
