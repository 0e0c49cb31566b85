#include "formats/json/shape.hpp"

#include <algorithm>

#include "core/ascii.hpp"

namespace weir {
namespace {

size_t skip_digits(std::string_view text, size_t at) {
  while (at < text.size() && ascii::is_digit(text[at])) ++at;
  return at;
}

size_t number_size(std::string_view text) {
  const auto is = [text](size_t at, char one, char other) {
    return at < text.size() && (text[at] == one || text[at] == other);
  };
  const size_t first = text.starts_with('-') ? 1 : 0;
  size_t end = skip_digits(text, first);
  if (end == first || (text[first] == '0' && end > first + 1)) return 0;
  if (is(end, '.', '.')) {
    const size_t fraction = end + 1;
    end = skip_digits(text, fraction);
    if (end == fraction) return 0;
  }
  if (is(end, 'e', 'E')) {
    const size_t exponent = end + (is(end + 1, '+', '-') ? 2 : 1);
    end = skip_digits(text, exponent);
    if (end == exponent) return 0;
  }
  return end;
}

/// Whether the digits from `begin` to `end` are all of a value, in the commonest places.
bool is_whole_number(const char* text, size_t begin, size_t end) {
  return end != begin && (text[end] == ',' || text[end] == '}') && (text[begin] != '0' || end == begin + 1);
}

/// Notes the `value` at `begin` and gives its end; 0 if it needs the parser.
[[gnu::noinline]] size_t read_any_scalar(const RecordBlock& block, size_t begin, const CellColumn* column,
                                         Extent& value) {
  const std::string_view rest{block.text + begin, block.text + block.scan.line_ends.all().back()};
  if (rest.starts_with('"')) {
    const size_t end = ByteMarks{block.scan.string_stops.data()}.next(begin + 1);
    value = {static_cast<uint32_t>(begin + 1), static_cast<uint32_t>(end)};
    return block.text[end] == '"' ? end + 1 : 0;
  }
  const std::string_view bare = rest.substr(0, bare_value_size(rest));
  if (bare.empty() || (column != nullptr && column->type().is_integer() && is_fractional(bare))) return 0;
  value = {static_cast<uint32_t>(begin),
           static_cast<uint32_t>(bare.front() == 'n' ? 0 : begin + bare.size())};
  return begin + bare.size();
}

bool is_all_zero(auto words) { return (words[0] | words[1]) == 0; }

}  // namespace

size_t bare_value_size(std::string_view text) {
  if (text.starts_with("true") || text.starts_with("null")) return 4;
  return text.starts_with("false") ? 5 : number_size(text);
}

bool is_fractional(std::string_view value) {
  return ascii::is_digit(value.back()) && skip_digits(value, 1) < value.size();
}

Shape::Shape(std::string_view record, const RecordTrace& trace) : rows_{trace.rows}, nulls_{trace.nulls} {
  const char* fixed = record.data();
  for (const auto& [token, column] : trace.scalars) {
    add_fixed({fixed, token.data()});
    steps_.back().hole = token.starts_with('"') ? Hole::string : Hole::number;
    steps_.back().column = column;
    steps_.back().values.resize(RecordBlock::capacity);
    fixed = token.data() + token.size();
  }
  add_fixed({fixed, record.data() + record.size()});
}

void Shape::add_fixed(std::string_view bytes) {
  while (!bytes.empty()) {
    Step& step = steps_.emplace_back();
    step.size = static_cast<uint32_t>(std::min(bytes.size(), sizeof step.bytes));
    std::memcpy(&step.bytes, bytes.data(), step.size);
    std::memset(&step.mask, 0xFF, step.size);
    bytes.remove_prefix(step.size);
  }
}

template <Shape::Hole hole>
[[gnu::noinline]] std::span<Shape::Cursor> Shape::advance(Step& step, const RecordBlock& block,
                                                          std::span<Cursor> cursors) {
  const char* const text = block.text;
  const ByteMarks marks{(hole == Hole::string ? block.scan.string_stops : block.scan.non_digits).data()};
  // A cursor that strays past its own record never matches, so it is enough to keep it within the text.
  const size_t limit = block.scan.line_ends.all().back();
  Extent* const values = step.values.data();
  const auto [bytes, mask, size] = std::tuple{step.bytes, step.mask, size_t{step.size}};
  Cursor* kept = cursors.data();
  for (const Cursor& cursor : cursors) {
    const size_t record = cursor.record;
    const size_t begin = cursor.at + size;
    if (!is_all_zero((load<Words>(text + cursor.at) ^ bytes) & mask) || begin > limit) [[unlikely]]
      continue;
    size_t next = begin;
    if constexpr (hole != Hole::none) {
      constexpr size_t quote = hole == Hole::string ? 1 : 0;
      const size_t end = hole == Hole::string ? marks.next(begin + 1) : marks.next_nearby(begin);
      if (hole == Hole::string ? text[begin] == '"' && text[end] == '"' : is_whole_number(text, begin, end))
          [[likely]] {
        values[record].begin = static_cast<uint32_t>(begin + quote);
        values[record].end = static_cast<uint32_t>(end);
        next = end + quote;
      } else if (next = read_any_scalar(block, begin, step.column, values[record]); next == 0) {
        continue;
      }
    }
    kept->at = static_cast<uint32_t>(next);
    kept++->record = static_cast<uint32_t>(record);
  }
  return {cursors.data(), kept};
}

void Shape::match(const RecordBlock& block, RecordSet candidates) {
  std::array<Cursor, RecordBlock::capacity> storage;
  size_t count = 0;
  for (; candidates != 0; candidates &= candidates - 1) {
    const auto record = static_cast<uint32_t>(std::countr_zero(candidates));
    storage[count++] = {block.records[record].begin, record};
  }
  std::span<Cursor> cursors{storage.data(), count};
  for (Step& step : steps_) {
    if (cursors.empty()) break;
    switch (step.hole) {
      case Hole::none: cursors = advance<Hole::none>(step, block, cursors); break;
      case Hole::string: cursors = advance<Hole::string>(step, block, cursors); break;
      case Hole::number: cursors = advance<Hole::number>(step, block, cursors); break;
    }
  }
  RecordSet matched = 0;
  for (const auto [at, record] : cursors)
    matched |= RecordSet{at == block.records[record].end ? 1U : 0U} << record;
  matched_ = matched;
}

void Shape::add(const RecordBlock& block, size_t first, size_t count, RowIndex row) const {
  const char* const text = block.text;
  for (const Step& step : steps_) {
    if (step.column == nullptr) continue;
    Cell* cell = step.column->room_for(count);
    RowIndex next = row;
    for (const auto [begin, end] : std::span{step.values}.subspan(first, count)) {
      if (end != 0) [[likely]] {
        *cell++ = {text + begin, end - begin, next++};
      } else {
        step.column->add_null(next++);
      }
    }
    step.column->added_until(cell);
  }
  for (CellColumn* column : rows_) column->add_rows(row, static_cast<RowIndex>(count));
  for (CellColumn* column : nulls_) {
    for (RowIndex i = 0; i < count; ++i) column->add_null(row + i);
  }
}

void ShapeCache::match(const RecordBlock& block) {
  RecordSet candidates = ~RecordSet{0} >> (RecordBlock::capacity - block.records.size());
  for (size_t i = 0; i < block.records.size() && !block.scan.valid_utf8; ++i) {
    const auto [begin, end] = block.records[i];
    if (!is_valid_utf8({block.text + begin, block.text + end})) candidates &= ~(RecordSet{1} << i);
  }
  for (auto shape = shapes_.begin(); shape != shapes_.end(); ++shape) {
    shape->match(block, candidates);
    candidates &= ~shape->matched();
    if (shape != shapes_.begin() && std::popcount(shape->matched()) > std::popcount(shape[-1].matched())) {
      std::iter_swap(shape, shape - 1);
    }
  }
}

size_t ShapeCache::add(const RecordBlock& block, size_t first, size_t most, RowIndex row) {
  for (const Shape& shape : shapes_) {
    const size_t count = std::min<size_t>(std::countr_one(shape.matched() >> first), most);
    if (count == 0) continue;
    shape.add(block, first, count, row);
    credit_ += static_cast<int64_t>(count);
    return count;
  }
  return 0;
}

bool ShapeCache::wants_to_learn(std::string_view record) {
  credit_ = std::min(credit_ + 1, most_credit);
  if (credit_ < cost_of_learning || record.size() > largest_record) return false;
  credit_ -= cost_of_learning;
  return true;
}

void ShapeCache::learn(std::string_view record, const RecordTrace& trace) {
  if (shapes_.size() == capacity) shapes_.pop_back();
  shapes_.emplace_back(record, trace);
}

}  // namespace weir
