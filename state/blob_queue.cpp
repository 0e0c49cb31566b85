#include "state/blob_queue.hpp"

#include <cstring>
#include <utility>

namespace weir {

bool BlobQueue::is_sound(std::string_view bytes) {
  if (bytes.size() < sizeof(Header)) return bytes.empty();
  size_t at = load<Header>(bytes.data()).front;
  while (at + framing <= bytes.size()) at += load<Size>(&bytes[at]) + framing;
  return at == bytes.size();
}

void BlobQueue::push_back(std::string_view first, std::string_view second) {
  char* item = push_back_uninitialized(first.size() + second.size());
  second.copy(item + first.copy(item, first.size()), second.size());
}

char* BlobQueue::push_back_uninitialized(size_t size) {
  const bool was_empty = empty();
  blob_->extend((was_empty ? sizeof(Header) : 0) + size + framing);
  if (was_empty) header() = {.front = sizeof(Header), .size = 0};
  ++header().size;

  char* item = blob_->data() + blob_->size() - sizeof(Size) - size;
  store(item - sizeof(Size), static_cast<Size>(size));
  store(item + size, static_cast<Size>(size));
  return item;
}

void BlobQueue::reserve(size_t items, size_t bytes) {
  blob_->reserve_more((empty() ? sizeof(Header) : 0) + (items * framing) + bytes);
}

void BlobQueue::pop_front() {
  if (size() == 1) return blob_->clear();
  header().front += static_cast<uint32_t>(front().size() + framing);
  --header().size;

  // Moving the rest only once it is the smaller part keeps the cost per item constant.
  const std::string_view rest = blob_->view().substr(header().front);
  constexpr size_t least_waste = 256;
  if (header().front < rest.size() + least_waste) return;
  std::memmove(blob_->data() + sizeof(Header), rest.data(), rest.size());
  header().front = sizeof(Header);
  blob_->resize(sizeof(Header) + rest.size());
  if (blob_->size() + least_waste > blob_->capacity() / 8) return;
  Blob smaller;
  smaller.append(blob_->view());
  *blob_ = std::move(smaller);
}

void BlobQueue::pop_back() {
  if (size() == 1) return blob_->clear();
  blob_->resize(blob_->size() - back().size() - framing);
  --header().size;
}

}  // namespace weir
