#pragma once

#include <string>
#include <vector>

#include "weir/batch.hpp"

namespace weir::test {

using Numbers = std::vector<int64_t>;

Numbers count_from(int64_t first, int64_t count);
/// One BIGINT column.
Batch batch_of(const Numbers& numbers);
/// Three columns: each number, that number as a time, and as a watermark less `delay`.
Batch timed_batch_of(const Numbers& numbers, Millis delay = 0);

/// The first column.
Numbers numbers_in(const Batch& batch);
/// The numbers, each after the mark that it is the first to meet: "5 [4] 3 6".
std::string describe(const Batch& batch);

}  // namespace weir::test
