#include "state/blob_queue.hpp"

#include <cstring>
#include <utility>

namespace weir {

void BlobQueue::push_back(std::string_view first, std::string_view second) {
  const size_t size = first.size() + second.size();
  const bool was_empty = empty();
  blob_->extend((was_empty ? sizeof(Header) : 0) + size + framing);
  if (was_empty) header() = {.front = sizeof(Header), .size = 0};

  char* out = blob_->data() + blob_->size() - size - framing;
  store(out, static_cast<Size>(size));
  out += sizeof(Size);
  out += first.copy(out, first.size());
  out += second.copy(out, second.size());
  store(out, static_cast<Size>(size));
  ++header().size;
}

void BlobQueue::reserve(size_t items, size_t bytes) {
  const size_t size = blob_->size();
  blob_->resize(size + sizeof(Header) + (items * framing) + bytes);
  blob_->resize(size);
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
