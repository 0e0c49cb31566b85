#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "formats/text/byte_scan.hpp"
#include "formats/text/cells.hpp"

namespace weir {

/// The size of the number, `true`, `false` or `null` that `text` starts with; 0 if there is none.
size_t bare_value_size(std::string_view text);

/// Whether a bare value is a number with a fraction or an exponent.
bool is_fractional(std::string_view value);

/// What the parser met in a record, from which its shape is learnt.
struct RecordTrace {
  struct Scalar {
    /// With its quotes.
    std::string_view token;
    /// Null if the value is skipped.
    CellColumn* column;
  };

  std::vector<Scalar> scalars;
  /// The ROW columns that were objects.
  std::vector<CellColumn*> rows;
  /// The nested columns that were `null`.
  std::vector<CellColumn*> nulls;
  /// Whether the above is all that the parser did.
  bool complete = true;
};

/// A part of a scanned text.
struct Extent {
  uint32_t begin;
  uint32_t end;
};

/// Records that are matched together, one step at a time. Within a record each step waits for the one
/// before it, but the processor overlaps the same step of different records.
struct RecordBlock {
  static constexpr size_t capacity = 64;

  const char* text;
  const JsonScan& scan;
  std::span<const Extent> records;
};

/// One bit for each record of a block.
using RecordSet = uint64_t;

/// The text of a valid record, with holes for its scalars. Any scalars in these holes make a valid record
/// with the same fields, which can thus be read by comparing bytes instead of by parsing.
class Shape {
public:
  Shape(std::string_view record, const RecordTrace& trace);

  /// Finds those of `candidates` that have this shape, and no value that needs the parser.
  void match(const RecordBlock& block, RecordSet candidates);
  RecordSet matched() const { return matched_; }
  /// Adds the cells of some matched records, which follow each other, from `row` on.
  void add(const RecordBlock& block, size_t first, size_t count, RowIndex row) const;

private:
  using Words [[gnu::vector_size(16)]] = uint64_t;

  /// What kind of scalar to expect. Any other fits too, but is read more slowly.
  enum class Hole : uint8_t { none, string, number };

  /// Some fixed bytes, and the hole after them.
  struct Step {
    Words bytes{};
    Words mask{};
    uint32_t size = 0;
    Hole hole = Hole::none;
    /// Null if the value is skipped.
    CellColumn* column = nullptr;
    /// Where each record of the block has the value. NULL ends at 0.
    std::vector<Extent> values;
  };

  struct Cursor {
    uint32_t at;
    uint32_t record;
  };

  void add_fixed(std::string_view bytes);
  /// Moves the cursors past a step, and gives those that it fits.
  template <Hole hole>
  static std::span<Cursor> advance(Step& step, const RecordBlock& block, std::span<Cursor> cursors);

  std::vector<Step> steps_;
  std::vector<CellColumn*> rows_;
  std::vector<CellColumn*> nulls_;
  RecordSet matched_ = 0;
};

/// The shapes of recent records, of which several may alternate in a stream.
class ShapeCache {
public:
  void match(const RecordBlock& block);
  /// Adds the cells of up to `most` records that have one shape, from the block's `first` on, and tells how
  /// many they were.
  size_t add(const RecordBlock& block, size_t first, size_t most, RowIndex row);
  /// Whether to `learn` a record that has none of the shapes. Seldom, when shapes have not been paying off.
  bool wants_to_learn(std::string_view record);
  /// `trace` must be complete.
  void learn(std::string_view record, const RecordTrace& trace);

private:
  static constexpr size_t capacity = 8;
  /// A shape takes far more memory than its record.
  static constexpr size_t largest_record = size_t{16} << 10U;
  static constexpr int64_t cost_of_learning = 64;
  static constexpr int64_t most_credit = 2 * capacity * cost_of_learning;

  /// The commonest tend to come first.
  std::vector<Shape> shapes_;
  int64_t credit_ = most_credit;
};

}  // namespace weir
