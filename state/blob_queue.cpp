#include "state/blob_queue.hpp"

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
  --header().size;
  blob_->drop_until(header().front + room_for(front().size()), sizeof(Header));
}

void BlobQueue::pop_back() {
  if (size() == 1) return blob_->clear();
  blob_->resize(blob_->size() - back().size() - framing);
  --header().size;
}

}  // namespace weir
