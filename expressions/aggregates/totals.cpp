#include "expressions/aggregates/totals.hpp"

#include "core/decimal.hpp"
#include "core/errors.hpp"

namespace weir {
namespace {

Int128 largest_of(const Type& type) {
  switch (type.kind()) {
    case TypeKind::decimal: return decimal::powers_of_ten[type.precision()] - 1;
    case TypeKind::tinyint: return INT8_MAX;
    case TypeKind::smallint: return INT16_MAX;
    case TypeKind::integer: return INT32_MAX;
    default: return INT64_MAX;
  }
}

}  // namespace

Narrowing::Narrowing(const AccumulatorSpec& spec)
    : call_{spec.call},
      overflow_{spec.overflow},
      most_{largest_of(call_.type)},
      least_{call_.type.is(TypeKind::decimal) ? -most_ : -most_ - 1} {}

std::optional<int64_t> Narrowing::overflowed(std::optional<Int128> value) const {
  const Type& type = call_.type;
  if (overflow_ == Overflow::error) {
    const std::string_view text = call_.span.known() ? call_.span.text() : std::string_view{call_.name};
    throw input_error("the result of `{}` does not fit {}", text, type.with_nullable(true).to_string())
        .at(call_.span)
        .hint("cast the argument to a wider type");
  }
  if (type.is(TypeKind::decimal) || !value) return std::nullopt;
  const auto mask = static_cast<UInt128>(most_ - least_);
  return static_cast<int64_t>(static_cast<Int128>(static_cast<UInt128>(*value - least_) & mask) + least_);
}

}  // namespace weir
