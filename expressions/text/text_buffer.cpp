#include "expressions/text/text_buffer.hpp"

#include <algorithm>

#include "core/errors.hpp"

namespace weir {

void TextBuffer::check_size(size_t bytes) {
  if (bytes > max_bytes) throw input_error("the result is longer than the limit of {} MiB", max_bytes >> 20);
}

void TextBuffer::repeat(std::string_view text, size_t times) {
  if (text.empty() || times == 0) return;
  const size_t total = text.size() * std::min(times, max_bytes + 1);
  char* out = extend(total);
  if (text.size() == 1) {
    std::memset(out, text.front(), total);
    return;
  }
  for (size_t done = text.copy(out, text.size()); done < total; done *= 2) {
    std::memcpy(out + done, out, std::min(done, total - done));
  }
}

void TextBuffer::grow(size_t count) {
  check_size(size_ + count);
  bytes_.resize(std::min(max_bytes, 2 * (size_ + count)) + Buffer::padding);
}

}  // namespace weir
