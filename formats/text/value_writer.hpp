#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "core/prefetch.hpp"
#include "formats/text/padded_text.hpp"
#include "formats/text/record_output.hpp"
#include "weir/column.hpp"

namespace weir {

struct ValueStyle {
  /// Between the date and the time.
  char time_separator = ' ';
  /// If not, decimals lose their trailing zeros as in Java: 100.00 is `1E+2`.
  bool plain_decimals = false;
};

/// Appends a value that is neither NULL nor nested, as Flink's text formats spell it, without quotes.
void append_value(std::string& out, const Column& column, RowIndex row, ValueStyle style);

/// Loads the long strings of a batch ahead of their use. They are mostly in the cache of the core that read
/// them.
class TextPrefetcher {
public:
  explicit TextPrefetcher(const Batch& batch);

  /// To be called once for each row.
  void advance() {
    if (position_ >= rows_.size()) return;
    const RowIndex row = rows_[position_++];
    for (const ColumnView<StringRef>& texts : columns_) {
      if (texts.is_null(row) || texts[row].is_inline()) continue;
      prefetch(&texts[row].view().front());
      prefetch(&texts[row].view().back());
    }
  }

private:
  const Selection& rows_;
  std::vector<ColumnView<StringRef>> columns_;
  RowIndex position_ = 16;
};

/// Writes the values of one column as `append_value` does, with shortcuts for the commonest types.
class ValueWriter {
public:
  ValueWriter(const Column& column, ValueStyle style)
      : column_{column},
        integers_{column.view<int64_t>()},
        is_integer_{column.type().is_integer()},
        style_{style} {}

  void write(RecordOutput& out, RowIndex row) {
    const uint64_t value = is_integer_ ? integers_[row] : UINT64_MAX;
    if (value > padded::largest_written) return write_other(out, row);
    out.added_until(padded::write_digits(out.room_for(0), value));
  }

private:
  void write_other(RecordOutput& out, RowIndex row);
  bool write_timestamp(RecordOutput& out, Timestamp time);

  const Column& column_;
  ColumnView<int64_t> integers_;
  bool is_integer_;
  ValueStyle style_;
  std::string scratch_;
  /// Neighbouring timestamps mostly fall in the same second, which is then spelt only once.
  Millis second_ = end_of_time;
  std::array<char, std::string_view{"2025-03-14 18:30:00"}.size()> second_text_{};
};

/// `digits` times ten to the `exponent`, as Java writes a BigDecimal without its trailing zeros.
void append_stripped_decimal(std::string& out, std::string_view digits, int64_t exponent);

}  // namespace weir
