#pragma once

#include <string_view>
#include <vector>

#include "formats/json/shape_step.hpp"

namespace weir {

inline bool has_escapes(std::string_view record) { return record.find('\\') != std::string_view::npos; }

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

/// The text of a valid record, with holes for its scalars. Any scalars in these holes make a valid record
/// with the same fields, which can thus be read by comparing bytes instead of by parsing.
class Shape {
public:
  Shape(std::string_view record, const RecordTrace& trace);

  /// As `match_steps`.
  void match(const RecordBlock& block, std::span<const uint32_t> candidates, uint8_t* owners, uint8_t owner) {
    match_steps(steps_, block, candidates, owners, owner);
  }
  /// Adds the cells of some matched records, which follow each other, from `row` on.
  void add(size_t first, RowIndex count, RowIndex row) const;

private:
  void add_steps(std::string_view fixed, ShapeStep::Hole hole, char follower, CellColumn* column);

  std::vector<ShapeStep> steps_;
  std::vector<CellColumn*> rows_;
  std::vector<CellColumn*> nulls_;
};

/// The shapes of recent records, of which several may alternate in a stream.
class ShapeCache {
public:
  /// The candidates must be valid UTF-8, without escapes. Leaves those that have none of the shapes.
  void match(const RecordBlock& block, std::vector<uint32_t>& candidates);
  /// Adds the cells of up to `most` records that have one shape, from the block's `first` on, and tells how
  /// many they were.
  size_t add(size_t first, size_t most, RowIndex row);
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

  static constexpr uint8_t nobody = UINT8_MAX;

  struct Known {
    Shape shape;
    /// How many records it has had of late, so that the commonest is tried first and the rarest forgotten.
    size_t matches = 0;
  };

  std::vector<Known> shapes_;
  /// For each record of the block, the index of its shape.
  std::array<uint8_t, RecordBlock::capacity> owners_{};
  int64_t credit_ = most_credit;
};

}  // namespace weir
