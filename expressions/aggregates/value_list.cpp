#include "expressions/aggregates/value_list.hpp"

#include "core/bytes.hpp"
#include "state/blob_queue.hpp"
#include "state/blob_sorted_map.hpp"
#include "state/sort_key.hpp"

// An indexed list is one sorted map with two items per value. The key (0, size, value, position) finds the
// oldest copy of a value. All of those sort before the keys (1, position), which hold the values in order.
namespace weir {
namespace {

constexpr int index_section = 0;
constexpr int value_section = 1;

BlobSortedMap::Item first_value(Blob& state) {
  return BlobSortedMap{state}.lower_bound(IntegerKey{value_section}.view());
}

int64_t position_in(std::string_view key) {
  return IntegerKey<1>::part(key.substr(key.size() - sizeof(int64_t)), 0);
}

}  // namespace

void ValueList::update(Blob& state, std::string_view value, Weight weight) {
  if (indexed_) {
    weight > 0 ? add_indexed(state, value) : remove_indexed(state, value);
  } else {
    weight > 0 ? BlobQueue{state}.push_back(value) : BlobQueue{state}.pop_front();
  }
}

void ValueList::merge(Blob& state, Blob& other, Weight weight) {
  for_each(other, [&](std::string_view value) { update(state, value, weight); });
}

size_t ValueList::size(Blob& state) const {
  return indexed_ ? BlobSortedMap{state}.size() / 2 : BlobQueue{state}.size();
}

std::string_view ValueList::front(Blob& state) const {
  return indexed_ ? first_value(state).value() : BlobQueue{state}.front();
}

std::string_view ValueList::back(Blob& state) const {
  return indexed_ ? BlobSortedMap{state}.last().value() : BlobQueue{state}.back();
}

void ValueList::for_each(Blob& state, const std::function<void(std::string_view)>& visit) const {
  if (indexed_) {
    for (BlobSortedMap::Item item = first_value(state); item; ++item) visit(item.value());
  } else {
    for (const std::string_view value : BlobQueue{state}) visit(value);
  }
}

void ValueList::start_index_key(std::string_view value) {
  key_.assign(IntegerKey{index_section, value.size()}.view()).append(value);
}

void ValueList::add_indexed(Blob& state, std::string_view value) {
  BlobSortedMap items{state};
  const int64_t position = items.empty() ? 0 : position_in(items.last().key()) + 1;
  items.insert(IntegerKey{value_section, position}.view(), value);
  start_index_key(value);
  items.insert(key_.append(IntegerKey{position}.view()), {});
}

void ValueList::remove_indexed(Blob& state, std::string_view value) {
  BlobSortedMap items{state};
  start_index_key(value);
  const BlobSortedMap::Item oldest = items.lower_bound(key_);
  if (!oldest || !oldest.key().starts_with(key_)) return;
  const int64_t position = position_in(oldest.key());
  items.erase(oldest);
  items.erase(items.find(IntegerKey{value_section, position}.view()));
}

}  // namespace weir
