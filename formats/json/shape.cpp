#include "formats/json/shape.hpp"

#include <algorithm>
#include <cstddef>

#include "core/bytes.hpp"

namespace weir {
namespace {

/// A string is long if others like it may well end beyond one pattern.
ShapeStep::Hole hole_for(std::string_view fixed, std::string_view token) {
  if (!token.starts_with('"')) return ShapeStep::Hole::number;
  const bool is_long = fixed.size() + (token.size() * 3 / 2) >= sizeof(BytePattern::Bytes);
  return is_long ? ShapeStep::Hole::long_string : ShapeStep::Hole::string;
}

void add_cells(const ShapeStep& step, std::span<const Cell> values, RowIndex row) {
  Cell* cell = step.column->room_for(values.size());
  if (step.may_have_nulls) {
    for (const Cell& value : values) {
      if (value.data == nullptr) step.column->add_null(row);
      *cell = {value.data, value.size, row++};
      cell += value.data == nullptr ? 0 : 1;
    }
  } else {
    // One vector addition copies a cell and renumbers it.
    using Words [[gnu::vector_size(sizeof(Cell))]] = uint32_t;
    static_assert(offsetof(Cell, row) == 3 * sizeof(uint32_t));
    const Words shift{0, 0, 0, row - values.front().row};
#pragma GCC unroll 4
    for (const Cell& value : values) store(cell++, load<Words>(&value) + shift);
  }
  step.column->added_until(cell);
}

}  // namespace

Shape::Shape(std::string_view record, const RecordTrace& trace) : rows_{trace.rows}, nulls_{trace.nulls} {
  const char* fixed = record.data();
  for (const auto& [token, column] : trace.scalars) {
    const size_t quote = token.starts_with('"') ? 1 : 0;
    const std::string_view before{fixed, token.data() + quote};
    add_steps(before, hole_for(before, token), *(token.data() + token.size() - quote), column);
    fixed = token.data() + token.size();
  }
  add_steps({fixed, record.data() + record.size()}, ShapeStep::Hole::none, 0, nullptr);
}

void Shape::add_steps(std::string_view fixed, ShapeStep::Hole hole, char follower, CellColumn* column) {
  constexpr size_t most = ShapeStep::most_fixed_bytes;
  for (; fixed.size() > most; fixed.remove_prefix(most))
    steps_.emplace_back(fixed.substr(0, most), ShapeStep::Hole::none, 0, nullptr);
  steps_.emplace_back(fixed, hole, follower, column);
}

void Shape::add(size_t first, RowIndex count, RowIndex row) const {
  for (const ShapeStep& step : steps_) {
    if (step.column != nullptr) add_cells(step, std::span{step.values}.subspan(first, count), row);
  }
  for (CellColumn* column : rows_) column->add_rows(row, count);
  for (CellColumn* column : nulls_) {
    for (RowIndex i = 0; i < count; ++i) column->add_null(row + i);
  }
}

void ShapeCache::match(const RecordBlock& block, std::vector<uint32_t>& candidates) {
  std::ranges::sort(shapes_, std::greater{}, &Known::matches);
  owners_.fill(nobody);
  for (uint8_t owner = 0; Known& known : shapes_) {
    if (!candidates.empty()) known.shape.match(block, candidates, owners_.data(), owner++);
    const size_t matches = std::erase_if(candidates, [this](uint32_t i) { return owners_[i] != nobody; });
    known.matches = (known.matches * 7 / 8) + (matches * 8);
  }
}

size_t ShapeCache::add(size_t first, size_t most, RowIndex row) {
  const uint8_t owner = owners_[first];
  if (owner == nobody) return 0;
  RowIndex count = 1;
  while (count < most && owners_[first + count] == owner) ++count;
  shapes_[owner].shape.add(first, count, row);
  credit_ += count;
  return count;
}

bool ShapeCache::wants_to_learn(std::string_view record) {
  credit_ = std::min(credit_ + 1, most_credit);
  if (credit_ < cost_of_learning || record.size() > largest_record || has_escapes(record)) return false;
  credit_ -= cost_of_learning;
  return true;
}

void ShapeCache::learn(std::string_view record, const RecordTrace& trace) {
  if (shapes_.size() == capacity) shapes_.pop_back();
  shapes_.push_back({{record, trace}});
}

}  // namespace weir
