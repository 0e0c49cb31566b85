#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "formats/text/cells.hpp"

namespace weir {

/// A part of a text.
struct Extent {
  uint32_t begin;
  uint32_t end;
};

/// Records that are matched together, one step at a time. Within a record each step waits for the one
/// before it, but the processor overlaps the same step of different records.
struct RecordBlock {
  static constexpr size_t capacity = 128;

  /// Padded as a `Buffer` is.
  std::string_view text;
  std::span<const Extent> records;

  std::string_view record(size_t index) const {
    return text.substr(records[index].begin, records[index].end - records[index].begin);
  }
};

/// For each byte of a stretch of text, the values that it may have: those for which `(byte ^ flip) - lowest`
/// is at most `span`.
struct BytePattern {
  using Bytes = std::array<char, 64>;

  Bytes flip{};
  Bytes lowest{};
  Bytes span{};

  constexpr void allow(size_t at, char first, char last) {
    flip[at] = 0;
    lowest[at] = first;
    span[at] = static_cast<char>(last - first);
  }

  static constexpr BytePattern of_digits() {
    BytePattern pattern;
    for (size_t at = 0; at < pattern.span.size(); ++at) pattern.allow(at, '0', '9');
    return pattern;
  }

  /// All but control characters and the quote, which comes right after them once a bit is flipped.
  static constexpr BytePattern of_string() {
    BytePattern pattern;
    for (size_t at = 0; at < pattern.span.size(); ++at) pattern.allow(at, ' ' + 1, '\xFF');
    pattern.flip.fill('"' ^ ' ');
    return pattern;
  }
};

/// Some fixed bytes of a record, and the hole after them.
struct ShapeStep {
  static constexpr size_t most_fixed_bytes = 40;

  /// What kind of scalar to expect. Any other fits too, but is read more slowly.
  enum class Hole : uint8_t { none, number, string, long_string };

  /// `fixed` ends with the opening quote, if a string is expected.
  ShapeStep(std::string_view fixed, Hole hole, char follower, CellColumn* column);

  /// The fixed bytes, and then what the expected scalar is made of.
  BytePattern pattern;
  size_t fixed_size;
  Hole hole;
  /// The byte after the hole: for a string, its closing quote.
  char follower;
  /// Null if the value is skipped.
  CellColumn* column;

  /// For a column: the value in each record of the block, whose index is its row. NULL has no data.
  std::vector<Cell> values;
  bool may_have_nulls = false;
};

/// Sets `owners[record]` to `owner` for those of `candidates` that consist of these steps. They must be valid
/// UTF-8 without backslashes.
void match_steps(std::span<ShapeStep> steps, const RecordBlock& block, std::span<const uint32_t> candidates,
                 uint8_t* owners, uint8_t owner);

}  // namespace weir
