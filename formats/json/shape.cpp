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

/// Reads a bare value other than a run of digits, and gives its size; 0 if it needs the parser.
[[gnu::noinline]] size_t read_bare_value(std::string_view rest, CellColumn* column, RowIndex row) {
  const std::string_view value = rest.substr(0, bare_value_size(rest));
  if (column == nullptr || value.empty()) return value.size();
  if (column->type().is_integer() && is_fractional(value)) return 0;
  if (value.front() == 'n') {
    column->add_null(row);
  } else {
    column->add(row, value);
  }
  return value.size();
}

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
    steps_.back().has_scalar = true;
    steps_.back().column = column;
    fixed = token.data() + token.size();
  }
  add_fixed({fixed, record.data() + record.size()});
}

void Shape::add_fixed(std::string_view bytes) {
  while (!bytes.empty()) {
    Step& step = steps_.emplace_back();
    step.size = static_cast<uint32_t>(std::min(bytes.size(), sizeof step.bytes));
    std::memcpy(step.bytes.data(), bytes.data(), step.size);
    std::memset(step.mask.data(), 0xFF, step.size);
    bytes.remove_prefix(step.size);
  }
}

bool Shape::read(std::string_view record, const char* text, const JsonScan& scan, RowIndex row) const {
  const ByteMarks string_stops{scan.string_stops.data()};
  const ByteMarks non_digits{scan.non_digits.data()};
  size_t at = record.data() - text;
  const size_t end = at + record.size();
  for (const Step& step : steps_) {
    const uint64_t differences = ((load<uint64_t>(text + at) ^ step.bytes[0]) & step.mask[0]) |
                                 ((load<uint64_t>(text + at + 8) ^ step.bytes[1]) & step.mask[1]);
    at += step.size;
    if (differences != 0 || at > end) [[unlikely]]
      return take_back(&step, row);
    if (!step.has_scalar) continue;

    if (text[at] == '"') {
      const size_t stop = string_stops.next(at + 1);
      if (text[stop] != '"') [[unlikely]]
        return take_back(&step, row);
      if (step.column != nullptr) step.column->add(row, {text + at + 1, text + stop});
      at = stop + 1;
      continue;
    }
    const size_t stop = non_digits.next(at);
    const bool is_whole_number =
        stop != at && (text[stop] == ',' || text[stop] == '}') && (text[at] != '0' || stop == at + 1);
    if (is_whole_number) [[likely]] {
      if (step.column != nullptr) step.column->add(row, {text + at, text + stop});
      at = stop;
    } else {
      const size_t size = read_bare_value({text + at, text + end}, step.column, row);
      if (size == 0) return take_back(&step, row);
      at += size;
    }
  }
  if (at != end) [[unlikely]]
    return take_back(steps_.data() + steps_.size(), row);
  for (CellColumn* column : rows_) column->add_row(row);
  for (CellColumn* column : nulls_) column->add_null(row);
  return true;
}

bool Shape::take_back(const Step* failed, RowIndex row) const {
  for (const Step& step : std::span{steps_.data(), failed}) {
    if (step.column != nullptr) step.column->forget_from(row);
  }
  return false;
}

bool ShapeCache::read(std::string_view record, const char* text, const JsonScan& scan, RowIndex row) {
  for (auto shape = shapes_.begin(); shape != shapes_.end(); ++shape) {
    if (!shape->read(record, text, scan, row)) continue;
    if (shape != shapes_.begin()) std::iter_swap(shape, shape - 1);
    ++credit_;
    return true;
  }
  return false;
}

bool ShapeCache::wants_to_learn() {
  credit_ = std::min(credit_ + 1, most_credit);
  if (credit_ < cost_of_learning) return false;
  credit_ -= cost_of_learning;
  return true;
}

void ShapeCache::learn(std::string_view record, const RecordTrace& trace) {
  if (!trace.complete) return;
  if (shapes_.size() == capacity) shapes_.pop_back();
  shapes_.emplace_back(record, trace);
}

}  // namespace weir
