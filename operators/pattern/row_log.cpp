#include "operators/pattern/row_log.hpp"

#include <cstring>

#include "core/bytes.hpp"

namespace weir::pattern {

void RowLog::append(std::string_view row) {
  starts_->append(bytes_of(static_cast<Offset>(bytes_->size())));
  bytes_->append(row);
}

void RowLog::forget_before(RowNumber row) {
  const int64_t kept = rows().end - row;
  if (row - *first_ < std::max<int64_t>(kept, 1)) return;

  const size_t freed = start_of(row);
  for (int64_t i = 0; i < kept; ++i) starts_->at<Offset>(i * sizeof(Offset)) = start_of(row + i) - freed;
  starts_->resize(kept * sizeof(Offset));
  std::memmove(bytes_->data(), bytes_->data() + freed, bytes_->size() - freed);
  bytes_->resize(bytes_->size() - freed);
  *first_ = row;
}

}  // namespace weir::pattern
