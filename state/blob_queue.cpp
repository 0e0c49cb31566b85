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
