#include "expressions/overflow.hpp"

#include "core/errors.hpp"

namespace weir {
namespace {

int bits_of(const Type& type) {
  switch (type.kind()) {
    case TypeKind::tinyint: return 8;
    case TypeKind::smallint: return 16;
    case TypeKind::integer: return 32;
    default: return 64;
  }
}

}  // namespace

Error overflow_error(std::string_view value, const Type& type) {
  return input_error("{} overflows {}", value, type.with_nullable(true).to_string())
      .hint(fmt::format("CAST to a wider type, or SET 'weir.overflow' = 'flink' to {} as Flink does",
                        type.is(TypeKind::decimal) ? "get NULL" : "wrap around"));
}

IntegerRange::IntegerRange(const Type& type, Overflow overflow)
    : unused_bits_{64 - bits_of(type)}, wraps_{overflow == Overflow::flink} {}

}  // namespace weir
