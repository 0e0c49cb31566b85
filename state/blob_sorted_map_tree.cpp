#include "state/blob_sorted_map_tree.hpp"

#include <algorithm>

#include "core/prefetch.hpp"
#include "state/key_bytes.hpp"

namespace weir {

BlobSortedMap::Tree::Slot BlobSortedMap::Tree::slot_of(Item item) {
  const UInt128 start = start_of_key(item.key());
  return {static_cast<uint64_t>(start >> 64U), static_cast<uint64_t>(start), item.offset_, 0};
}

uint32_t BlobSortedMap::Tree::add_page(Blob& blob) {
  const uint32_t offset = blob.extend(sizeof(Page));
  blob.at<Page>(offset) = {};
  return offset;
}

void BlobSortedMap::Tree::plant(BlobSortedMap map) {
  const uint32_t root = add_page(*map.blob_);
  map.header().root_page = map.header().recent_leaf = root;
  Page& page = map.blob_->at<Page>(root);
  for (const Item item : map) page.slots[page.size++] = slot_of(item);
}

bool BlobSortedMap::Tree::is_after_key(const Slot& slot) const {
  return start_ != slot.start() ? start_ < slot.start() : key_ < map_.item_at(slot.item).key();
}

size_t BlobSortedMap::Tree::position_by_start(const Page& page, UInt128 start) {
  // Counting takes no branch, and unlike in a binary search, few comparisons wait for another.
  const auto counts = [&](size_t index) {
    return static_cast<size_t>(index < page.size) & static_cast<size_t>(page.slots[index].start() <= start);
  };
  constexpr size_t group_size = 4;
  size_t groups = 0;
  for (size_t index = group_size; index < page_slots; index += group_size) groups += counts(index);
  size_t position = groups * group_size;
  for (size_t index = 1; index < group_size; ++index) position += counts((groups * group_size) + index);
  return position;
}

uint32_t BlobSortedMap::Tree::prefetch_after(BlobSortedMap map, uint32_t page, std::string_view key) {
  uint32_t next = map.header().root_page;
  if (page != 0) {
    const Page& above = map.blob_->at<Page>(page);
    const Slot& slot = above.slots[position_by_start(above, start_of_key(key))];
    if (slot.page == 0) prefetch_start(map.blob_->data() + slot.item, room_for(4 * key.size()));
    next = slot.page;
  }
  if (next != 0) prefetch_start(map.blob_->data() + next, sizeof(Page));
  return next;
}

size_t BlobSortedMap::Tree::position_in(const Page& page) const {
  const size_t position = position_by_start(page, start_);
  if (position == 0 || !is_after_key(page.slots[position])) return position;

  const auto* later = page.slots.data() + 1;
  return std::partition_point(later, later + position - 1,
                              [&](const Slot& slot) { return !is_after_key(slot); }) -
         later;
}

bool BlobSortedMap::Tree::stays_in(const Page& leaf) const {
  if (leaf.size < 2 || leaf.size == page_slots) return false;
  const Slot& last = leaf.slots[leaf.size - 1];
  return leaf.slots[0].start() < start_ && (start_ < last.start() || last.item == map_.header().last);
}

BlobSortedMap::Tree::Tree(BlobSortedMap map, std::string_view key)
    : map_{map}, key_{key}, start_{start_of_key(key)} {
  Header& header = map_.header();
  uint32_t offset = stays_in(page_at(header.recent_leaf)) ? header.recent_leaf : header.root_page;
  while (true) {
    const Page& page = page_at(offset);
    const size_t position = position_in(page);
    path_[depth_++] = {offset, static_cast<uint32_t>(position)};
    if (page.slots[position].page == 0) {
      header.recent_leaf = offset;
      is_before_leaf_ = position == 0 && is_after_key(page.slots[0]);
      return;
    }
    offset = page.slots[position].page;
    prefetch_start(map_.blob_->data() + offset, sizeof(Page));
  }
}

BlobSortedMap::Item BlobSortedMap::Tree::floor() const {
  const Step leaf = path_[depth_ - 1];
  const Item item = map_.item_at(page_at(leaf.page).slots[leaf.position].item);
  return is_before_leaf_ ? item.previous() : item;
}

void BlobSortedMap::Tree::insert(Item item) {
  const auto put = [](Page& page, size_t position, const Slot& slot) {
    Slot* slots = page.slots.data();
    std::copy_backward(slots + position, slots + page.size, slots + page.size + 1);
    slots[position] = slot;
    ++page.size;
  };
  // Keys that come in order leave full pages behind.
  const size_t kept = item.next() ? page_slots / 2 : page_slots - 1;
  Slot slot = slot_of(item);
  for (size_t level = depth_; level-- > 0;) {
    const Step step = path_[level];
    const size_t position = slot.page == 0 && is_before_leaf_ ? 0 : step.position + 1;
    if (page_at(step.page).size < page_slots) return put(page_at(step.page), position, slot);

    const uint32_t added = add_page(*map_.blob_);
    Page& left = page_at(step.page);
    Page& right = page_at(added);
    std::copy(left.slots.begin() + kept, left.slots.end(), right.slots.begin());
    left.size = kept;
    right.size = page_slots - kept;
    position <= kept ? put(left, position, slot) : put(right, position - kept, slot);
    slot = right.slots[0];
    slot.page = added;
  }
  const uint32_t root = add_page(*map_.blob_);
  page_at(root) = {.size = 2, .slots = {Slot{.page = map_.header().root_page}, slot}};
  map_.header().root_page = root;
}

void BlobSortedMap::Tree::erase() {
  map_.header().erased_bytes += sizeof(Slot);
  for (size_t level = depth_; level-- > 0;) {
    Page& page = page_at(path_[level].page);
    Slot* slot = &page.slots[path_[level].position];
    std::copy(slot + 1, page.slots.data() + page.size, slot);
    if (--page.size > 0) return;
  }
}

}  // namespace weir
