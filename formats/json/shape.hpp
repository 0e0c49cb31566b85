#pragma once

#include <array>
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

/// The text of a valid record, with holes for its scalars. Any scalars in these holes make a valid record
/// with the same fields, which can thus be read by comparing bytes instead of by parsing.
class Shape {
public:
  Shape(std::string_view record, const RecordTrace& trace);

  /// Adds the cells of `record`, which is part of the `text` that was scanned. False, with nothing added, if
  /// it has another shape or a value that needs the parser.
  bool read(std::string_view record, const char* text, const JsonScan& scan, RowIndex row) const;

private:
  /// Some fixed bytes, which a scalar may follow.
  struct Step {
    std::array<uint64_t, 2> bytes{};
    std::array<uint64_t, 2> mask{};
    uint32_t size = 0;
    bool has_scalar = false;
    CellColumn* column = nullptr;
  };

  void add_fixed(std::string_view bytes);
  bool take_back(const Step* failed, RowIndex row) const;

  std::vector<Step> steps_;
  std::vector<CellColumn*> rows_;
  std::vector<CellColumn*> nulls_;
};

/// The shapes of recent records, of which several may alternate in a stream.
class ShapeCache {
public:
  /// As `Shape::read`, with any of the shapes.
  bool read(std::string_view record, const char* text, const JsonScan& scan, RowIndex row);
  /// After `read` failed: whether to `learn` this record. Seldom, when shapes have not been paying off.
  bool wants_to_learn();
  void learn(std::string_view record, const RecordTrace& trace);

private:
  static constexpr size_t capacity = 8;
  static constexpr int64_t cost_of_learning = 64;
  static constexpr int64_t most_credit = 2 * capacity * cost_of_learning;

  /// A shape moves up with each record that it reads, so that the commonest tend to be tried first.
  std::vector<Shape> shapes_;
  int64_t credit_ = most_credit;
};

}  // namespace weir
