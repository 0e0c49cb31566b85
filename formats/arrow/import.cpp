#include "formats/arrow/import.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/calendar.hpp"
#include "core/calendar_range.hpp"
#include "core/decimal.hpp"
#include "core/errors.hpp"
#include "core/utf8.hpp"
#include "formats/arrow/module_api.hpp"
#include "weir/column_builder.hpp"

namespace weir::columnar {
namespace {

bool bit_at(const uint8_t* bits, int64_t index) { return ((bits[index / 8] >> (index % 8)) & 1) != 0; }

/// The least and the greatest value of a type that is stored as an integer.
std::pair<int64_t, int64_t> range_of(const Type& type) {
  switch (type.kind()) {
    case TypeKind::tinyint: return {INT8_MIN, INT8_MAX};
    case TypeKind::smallint: return {INT16_MIN, INT16_MAX};
    case TypeKind::bigint: return {INT64_MIN, INT64_MAX};
    case TypeKind::date: return {-max_days, max_days};
    case TypeKind::time: return {0, millis_per_day - 1};
    default: return {INT32_MIN, INT32_MAX};
  }
}

/// Fills all of a builder from as many values of an array.
class Import {
public:
  /// `outer_nulls` flags the rows whose enclosing ROW is NULL. What the array holds there is undefined.
  Import(const ArrowArray& array, int64_t first, const Binding& binding, const ImportRules& rules,
         ColumnBuilder& out, std::vector<uint8_t> outer_nulls = {})
      : array_{array},
        first_{array.offset + first},
        binding_{binding},
        rules_{rules},
        out_{out},
        size_{out.size()},
        nulls_{std::move(outer_nulls)} {}

  void run() && {
    if (size_ == 0) return;
    if (binding_.stored.layout == Layout::null) return out_.set_all_null();
    note_nulls();
    binding_.stored.in_dictionary ? look_up_values() : copy_values();
    for (RowIndex row = 0; row < nulls_.size(); ++row) {
      if (nulls_[row] != 0) out_.set_null(row);
    }
  }

private:
  const Type& type() const { return out_.type(); }
  template <class T>
  const T* buffer(int index) const {
    return static_cast<const T*>(array_.buffers[index]);
  }

  void note_nulls() {
    if (array_.null_count == 0 || array_.buffers[0] == nullptr) return;
    nulls_.resize(size_);
    for (RowIndex row = 0; row < size_; ++row)
      nulls_[row] |= bit_at(buffer<uint8_t>(0), first_ + row) ? 0 : 1;
  }

  /// Sets each row that is not NULL to `value(row)`.
  template <class To>
  void fill(auto value) {
    To* to = out_.values<To>();
    const RowIndex size = size_;
    if (nulls_.empty()) {
      for (RowIndex row = 0; row < size; ++row) to[row] = value(row);
    } else {
      for (RowIndex row = 0; row < size; ++row) to[row] = nulls_[row] != 0 ? To{} : value(row);
    }
  }
  template <class From, class To>
  void map(auto convert) {
    fill<To>([from = buffer<From>(1) + first_, convert](RowIndex row) {
      return static_cast<To>(convert(from[row]));
    });
  }

  Error out_of_range() const {
    return input_error("column `{}`: a value is out of range for {}", binding_.path,
                       type().with_nullable(true).to_string());
  }

  void copy_values() {
    switch (binding_.stored.layout) {
      case Layout::boolean:
        return fill<bool>([&](RowIndex row) { return bit_at(buffer<uint8_t>(1), first_ + row); });
      case Layout::int8: return copy_integers<int8_t>();
      case Layout::int16: return copy_integers<int16_t>();
      case Layout::int32:
      case Layout::date:
      case Layout::time32: return copy_integers<int32_t>();
      case Layout::int64: return copy_integers<int64_t>();
      case Layout::uint8: return copy_integers<uint8_t>();
      case Layout::uint16: return copy_integers<uint16_t>();
      case Layout::uint32: return copy_integers<uint32_t>();
      case Layout::uint64: return copy_integers<uint64_t>();
      case Layout::float32: return map<float, double>(std::identity{});
      case Layout::float64: return map<double, double>(std::identity{});
      case Layout::decimal: return copy_decimals<Int128>(binding_.stored.parameter);
      case Layout::time64: return copy_times();
      case Layout::timestamp: return copy_timestamps();
      case Layout::fixed_binary: return copy_fixed_strings();
      case Layout::list: return copy_lists(array_, 0);
      case Layout::map: return copy_lists(*array_.children[0], array_.children[0]->offset);
      case Layout::row: return copy_fields();
      default:
        return copy_strings([offsets = buffer<int32_t>(1) + first_](RowIndex row) { return offsets[row]; },
                            2);
    }
  }

  template <class From>
  void copy_integers() {
    if (type().is(TypeKind::decimal)) return copy_decimals<From>(0);
    if (type().is(TypeKind::float32)) return map<From, double>([](From n) { return static_cast<float>(n); });
    if (type().is(TypeKind::float64)) return map<From, double>(std::identity{});
    const auto fits = [range = range_of(type())](From n) {
      return std::cmp_greater_equal(n, range.first) && std::cmp_less_equal(n, range.second);
    };
    if (fits(std::numeric_limits<From>::min()) && fits(std::numeric_limits<From>::max()))
      return map<From, int64_t>(std::identity{});
    map<From, int64_t>([&](From n) { return fits(n) ? n : throw out_of_range(); });
  }

  template <class From>
  void copy_decimals(int scale) {
    const int precision = type().precision();
    const int wanted_scale = type().scale();
    fill<Int128>([&, from = buffer<From>(1) + first_](RowIndex row) -> Int128 {
      if (scale == wanted_scale && decimal::fits(from[row], precision)) return from[row];
      if (const auto rescaled = decimal::rescale(from[row], scale, precision, wanted_scale)) return *rescaled;
      if (!rules_.overflow_is_null) throw out_of_range();
      out_.set_null(row);
      return 0;
    });
  }

  void copy_times() {
    const int64_t per_milli = binding_.stored.parameter == 6 ? 1000 : nanos_per_milli;
    map<int64_t, int64_t>([&](int64_t ticks) {
      return ticks >= 0 && ticks / per_milli < millis_per_day ? ticks / per_milli : throw out_of_range();
    });
  }

  void copy_timestamps() {
    switch (binding_.stored.parameter) {
      case 3: return copy_timestamps_in<1>();
      case 6: return copy_timestamps_in<1000>();
      default: return copy_timestamps_in<nanos_per_milli>();
    }
  }

  template <int64_t PerMilli>
  void copy_timestamps_in() {
    const int precision = type().precision();
    const bool is_too_precise = precision < binding_.stored.parameter;
    map<int64_t, Timestamp>([&](int64_t ticks) {
      const Millis millis = floor_div(ticks, PerMilli);
      if (ticks == uncountable_time && PerMilli == nanos_per_milli) {
        throw out_of_range().hint(
            "where a column has over six digits of a second, timestamps must lie in the years 1678 to 2261");
      }
      if (millis > max_millis || millis < -max_millis) throw out_of_range();
      const Timestamp time{rules_.zone.to_local(millis),
                           floor_mod(ticks, PerMilli) * (nanos_per_milli / PerMilli)};
      if (precision == 3) return Timestamp{time.millis, 0};
      return is_too_precise ? truncate(time, precision) : time;
    });
  }

  void copy_fixed_strings() {
    copy_strings([&](RowIndex row) { return (first_ + row) * binding_.stored.parameter; }, 1);
  }

  /// The strings lie one after another in the buffer `index`, and are copied at once.
  void copy_strings(auto start_of, int index) {
    const int64_t begin = start_of(0);
    const auto text = std::make_shared<Buffer>(start_of(size_) - begin);
    if (text->size() > 0) std::memcpy(text->data(), buffer<char>(index) + begin, text->size());
    std::memset(text->data() + text->size(), 0, Buffer::padding);
    const auto string_at = [=, bytes = text->data()](RowIndex row) {
      return std::string_view{bytes + (start_of(row) - begin), bytes + (start_of(row + 1) - begin)};
    };
    const bool needs_check = type().is_text() && !utf8::is_ascii({text->data(), text->size()});
    fill<StringRef>([&](RowIndex row) {
      if (needs_check && !utf8::is_valid(string_at(row))) {
        throw input_error("column `{}`: {} is not UTF-8 text", binding_.path, quoted_excerpt(string_at(row)))
            .hint("declare the column as BYTES");
      }
      return StringRef{string_at(row)};
    });
    out_.keep_alive(text);
  }

  void look_up_values() {
    Binding of_values = binding_;
    of_values.stored.in_dictionary = false;
    ColumnBuilder values{type(), static_cast<RowIndex>(array_.dictionary->length)};
    Import{*array_.dictionary, 0, of_values, rules_, values}.run();
    const Column dictionary = std::move(values).finish();
    map<uint32_t, StringRef>(
        [&, size = dictionary.size(), strings = dictionary.view<StringRef>()](uint32_t index) {
          if (index >= size) throw input_error("column `{}`: its dictionary is damaged", binding_.path);
          return strings[index];
        });
    out_.keep_alive(dictionary);
  }

  /// The children of `parent` hold the elements, or the keys and the values, from `first_element` on.
  void copy_lists(const ArrowArray& parent, int64_t first_element) {
    const int32_t* offsets = buffer<int32_t>(1) + first_;
    fill<ListRef>([offsets](RowIndex row) {
      return ListRef{static_cast<RowIndex>(offsets[row] - offsets[0]),
                     static_cast<RowIndex>(offsets[row + 1] - offsets[row])};
    });
    for (size_t i = 0; i < binding_.parts.size(); ++i) {
      out_.child(i).resize(offsets[size_] - offsets[0]);
      Import{*parent.children[i], first_element + offsets[0], *binding_.parts[i], rules_, out_.child(i)}
          .run();
    }
  }

  void copy_fields() {
    for (size_t i = 0; i < binding_.parts.size(); ++i) {
      if (const std::optional<Binding>& part = binding_.parts[i]) {
        Import{*array_.children[part->child], first_, *part, rules_, out_.child(i), nulls_}.run();
      } else {
        out_.child(i).set_all_null();
      }
    }
  }

  const ArrowArray& array_;
  int64_t first_;
  const Binding& binding_;
  const ImportRules& rules_;
  ColumnBuilder& out_;
  RowIndex size_;
  /// A flag for each row, unless none is NULL.
  std::vector<uint8_t> nulls_;
};

}  // namespace

Batch import_batch(const ArrowArray& array, const Binding& binding, const Type& row,
                   const ImportRules& rules) {
  const auto size = static_cast<RowIndex>(array.length);
  std::vector<Column> columns;
  columns.reserve(binding.parts.size());
  for (const std::optional<Binding>& part : binding.parts) {
    const Type& type = row.fields()[columns.size()].type;
    if (!part) {
      columns.push_back(Column::null(type));
      continue;
    }
    ColumnBuilder column{type, size};
    Import{*array.children[part->child], array.offset, *part, rules, column}.run();
    columns.push_back(std::move(column).finish());
  }
  return {std::move(columns), Selection::all(size)};
}

}  // namespace weir::columnar
