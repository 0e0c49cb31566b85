#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tests/sql/random/choices.hpp"

namespace weir::test {

/// Sets of values whose results do not depend on the order of rows. So a `real` is a multiple of a quarter,
/// whose sums are exact. A `divisor` is an integer that some earlier step has found not to be 0.
enum class Domain : uint8_t { integer, text, decimal, boolean, timestamp, real, date, array, row, divisor };

/// What a script may use: only what Flink runs and gets right, or all that weir does.
enum class Dialect : uint8_t { flink, weir };

using Words = std::vector<std::string>;

/// How the values of a domain are spelt. In a form, `#` and the letter of a domain stand for a value of it,
/// and `#x` for one of the form's own.
struct Spellings {
  char letter;
  Words types;
  Words json_values;
  Words literals;
  Words forms;
  /// These make any value from any other; `{}` is the operand.
  std::string to_integer;
  std::string from_integer;
};

const Spellings& spellings_of(Domain domain);
Domain domain_of(char letter);
/// One that a table's column can have.
Domain random_domain(Choices& choices, Dialect dialect);

}  // namespace weir::test
