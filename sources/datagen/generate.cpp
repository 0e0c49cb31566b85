#include "sources/datagen/generate.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "core/bytes.hpp"
#include "core/calendar.hpp"
#include "core/compare.hpp"
#include "core/decimal.hpp"
#include "sources/datagen/numbers.hpp"
#include "weir/column_builder.hpp"

namespace weir::datagen {
namespace {

/// `next` gives each value in turn. Text is copied.
template <class T>
Column fill(const Type& type, RowIndex rows, auto next) {
  ColumnBuilder builder{type, rows};
  for (RowIndex row = 0; row < rows; ++row) {
    if constexpr (std::is_same_v<T, StringRef>) {
      builder.set_text(row, next());
    } else {
      builder.set<T>(row, static_cast<T>(next()));
    }
  }
  return std::move(builder).finish();
}

double representable(const Type& type, double value) {
  return type.is(TypeKind::float32) ? static_cast<float>(value) : value;
}

Column sequence(const Type& type, RowIndex rows, Int128 number) {
  const auto next = [&] { return static_cast<int64_t>(number++); };
  if (type.is_integer()) return fill<int64_t>(type, rows, next);
  if (type.is_floating()) return fill<double>(type, rows, [&] { return representable(type, next()); });
  if (type.is_text()) return fill<StringRef>(type, rows, [&] { return std::to_string(next()); });
  if (type.is_binary()) {
    return fill<StringRef>(type, rows, [&] { return std::string{bytes_of(__builtin_bswap64(next()))}; });
  }
  return fill<Int128>(type, rows, [&] { return next() * decimal::powers_of_ten[type.scale()]; });
}

/// Drops from `entries` each one whose key another has.
void keep_distinct(std::vector<RowIndex>& entries, const Column& keys) {
  const auto order = [&](RowIndex left, RowIndex right) { return compare_values(keys, left, keys, right); };
  std::ranges::sort(entries, [&](RowIndex left, RowIndex right) { return std::is_lt(order(left, right)); });
  const auto same = [&](RowIndex left, RowIndex right) { return std::is_eq(order(left, right)); };
  entries.erase(std::ranges::unique(entries, same).begin(), entries.end());
}

class ColumnGenerator {
public:
  explicit ColumnGenerator(const Stretch& stretch) : stretch_{stretch}, engine_{stretch.seed} {}

  Column generate(const FieldRule& rule, RowIndex rows) {
    const Column values = rule.kind == FieldRule::Kind::sequence
                              ? sequence(rule.type, rows, Int128{*rule.start} + stretch_.first)
                              : random(rule, rows);
    return rule.null_rate > 0 ? values.gather(with_gaps(rows, rule.null_rate)) : values;
  }

private:
  Column random(const FieldRule& rule, RowIndex rows) {
    const Type& type = rule.type;
    if (type.is_datetime()) return times(rule, rows);
    if (type.is_floating()) return floating(rule, rows);
    if (type.is(TypeKind::decimal)) return exact<Int128>(rule, rows);
    if (has_range(type)) return exact<int64_t>(rule, rows);
    if (type.is(TypeKind::boolean)) return fill<bool>(type, rows, [&] { return engine_() % 2 == 0; });
    if (type.is(TypeKind::row)) return records(rule, rows);
    if (type.is_nested()) return collections(rule, rows);
    return type.storage() == Storage::string ? strings(rule, rows) : Column::null(type);
  }

  template <class T>
  Column exact(const FieldRule& rule, RowIndex rows) {
    const Range<Int128> range = exact_range(rule);
    return fill<T>(rule.type, rows, [&] { return draw(range); });
  }

  Column floating(const FieldRule& rule, RowIndex rows) {
    const Range<double> range = floating_range(rule);
    return fill<double>(rule.type, rows, [&] {
      return representable(rule.type, std::lerp(range.least, range.greatest, fraction()));
    });
  }

  Column times(const FieldRule& rule, RowIndex rows) {
    const Type& type = rule.type;
    if (type.is_timestamp()) {
      return fill<Timestamp>(type, rows, [&] {
        const auto past = static_cast<Millis>(draw({0, rule.max_past.millis}));
        return truncate({stretch_.now - past}, type.precision());
      });
    }
    const Timestamp local = truncate({stretch_.zone.to_local(stretch_.now)}, type.precision());
    return constant<int64_t>(type, type.is(TypeKind::date) ? date_of(local) : time_of_day(local));
  }

  Column strings(const FieldRule& rule, RowIndex rows) {
    constexpr std::string_view digits = "0123456789abcdef";
    const int longest = rule.longest();
    const Range<Int128> lengths{rule.variable_length ? std::min(1, longest) : longest, longest};
    const bool is_text = rule.type.is_text();
    std::string text((longest + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t), '\0');
    return fill<StringRef>(rule.type, rows, [&] {
      for (size_t i = 0; i < text.size(); i += sizeof(uint64_t)) store(&text[i], engine_());
      if (is_text) {
        for (char& c : text) c = digits[static_cast<uint8_t>(c) % digits.size()];
      }
      return std::string_view{text}.substr(0, static_cast<size_t>(draw(lengths)));
    });
  }

  Column records(const FieldRule& rule, RowIndex rows) {
    ColumnBuilder builder{rule.type, rows};
    for (size_t field = 0; field < rule.parts.size(); ++field) {
      builder.child(field).copy_rows(Selection::all(rows), generate(rule.parts[field], rows));
    }
    return std::move(builder).finish();
  }

  Column collections(const FieldRule& rule, RowIndex rows) {
    const auto size = static_cast<RowIndex>(rule.longest());
    std::vector<Column> parts;
    parts.reserve(rule.parts.size());
    for (const FieldRule& part : rule.parts) parts.push_back(generate(part, rows * size));

    ColumnBuilder builder{rule.type, rows};
    std::vector<RowIndex> entries;
    for (RowIndex row = 0; row < rows; ++row) {
      entries.resize(size);
      std::iota(entries.begin(), entries.end(), row * size);
      if (!rule.type.is(TypeKind::array)) keep_distinct(entries, parts.front());
      const ListRef list = builder.set_list(row, static_cast<RowIndex>(entries.size()));
      for (size_t part = 0; part < parts.size(); ++part) {
        builder.child(part).gather(list.first, parts[part], entries, ColumnBuilder::Strings::copy);
      }
    }
    return std::move(builder).finish();
  }

  std::vector<RowIndex> with_gaps(RowIndex rows, double rate) {
    std::vector<RowIndex> result(rows);
    for (RowIndex row = 0; row < rows; ++row) result[row] = fraction() < rate ? no_row : row;
    return result;
  }

  double fraction() { return std::uniform_real_distribution{}(engine_); }

  Int128 draw(Range<Int128> range) {
    const UInt128 width = static_cast<UInt128>(range.greatest) - static_cast<UInt128>(range.least);
    if (width <= UINT64_MAX) {
      return range.least + std::uniform_int_distribution<uint64_t>{0, static_cast<uint64_t>(width)}(engine_);
    }
    std::uniform_int_distribution<uint64_t> high_half{0, static_cast<uint64_t>(width >> 64)};
    while (true) {
      const UInt128 high = high_half(engine_);
      const UInt128 offset = high << 64 | engine_();
      if (offset <= width) return static_cast<Int128>(static_cast<UInt128>(range.least) + offset);
    }
  }

  const Stretch& stretch_;
  std::mt19937_64 engine_;
};

}  // namespace

Batch generate(std::span<const FieldRule> rules, const FieldUse& use, const Stretch& stretch) {
  ColumnGenerator generator{stretch};
  std::vector<Column> columns;
  for (const FieldRule& rule : rules) {
    const bool used = use.field(columns.size()).used;
    columns.push_back(used ? generator.generate(rule, stretch.rows) : Column::null(rule.type));
  }
  return Batch{std::move(columns), Selection::all(stretch.rows)};
}

}  // namespace weir::datagen
