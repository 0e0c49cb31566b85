#include "expressions/functions/numeric_result.hpp"

#include "core/ascii.hpp"
#include "core/errors.hpp"
#include "expressions/overflow.hpp"
#include "weir/print.hpp"

namespace weir {
namespace {

/// `2 * 3` or `ABS(-1)`.
std::string calculation(const std::string& name, std::span<const Column> inputs, RowIndex row) {
  const std::string first = value_text(inputs[0], row);
  if (inputs.size() == 1) return fmt::format("{}({})", name, first);
  const std::string second = value_text(inputs[1], row);
  if (ascii::is_letter(name.front())) return fmt::format("{}({}, {})", name, first, second);
  return fmt::format("{} {} {}", first, name, second);
}

}  // namespace

ExprPtr compute_in_range(const CallSite& call, const Type& type, ColumnFunction function) {
  if (call.settings().overflow == Overflow::flink) {
    function.gives_null = function.gives_null && type.is(TypeKind::decimal);
  } else if (function.gives_null) {
    function.failure = [name = call.name(), type](std::span<const Column> inputs, RowIndex row) {
      return overflow_error(calculation(name, inputs, row), type);
    };
  }
  return call.compute(type, std::move(function));
}

}  // namespace weir
