#include "tests/actors/rows.hpp"

#include <numeric>

#include "weir/column_builder.hpp"

namespace weir::test {
namespace {

template <class T>
Column column_of(const Type& type, const Numbers& numbers, int64_t offset) {
  ColumnBuilder builder{type, static_cast<RowIndex>(numbers.size())};
  for (RowIndex row = 0; row < builder.size(); ++row) builder.set<T>(row, T{numbers[row] + offset});
  return std::move(builder).finish();
}

}  // namespace

Numbers count_from(int64_t first, int64_t count) {
  Numbers numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

Batch batch_of(const Numbers& numbers) {
  return {{column_of<int64_t>(Type::bigint(), numbers, 0)}, Selection::all(numbers.size())};
}

Batch timed_batch_of(const Numbers& numbers, Millis delay) {
  const Batch batch = batch_of(numbers);
  return batch.with_columns({batch.column(0), column_of<Timestamp>(Type::timestamp(3), numbers, 0),
                             column_of<Timestamp>(Type::timestamp(3), numbers, -delay)});
}

Numbers numbers_in(const Batch& batch) {
  Numbers numbers;
  for (const RowIndex row : batch.rows()) numbers.push_back(batch.column(0).at<int64_t>(row));
  return numbers;
}

std::string describe(const Batch& batch) {
  std::string text;
  WatermarkCursor cursor{batch, start_of_time};
  Millis shown = start_of_time;
  for (const RowIndex row : batch.rows()) {
    if (!text.empty()) text += ' ';
    if (cursor.at(row) > shown) text += '[' + std::to_string(cursor.at(row)) + "] ";
    shown = cursor.at(row);
    text += std::to_string(batch.column(0).at<int64_t>(row));
  }
  return text;
}

}  // namespace weir::test
