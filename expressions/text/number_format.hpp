#pragma once

#include <cstdint>
#include <string>

#include "expressions/text/java_format.hpp"
#include "weir/type.hpp"
#include "weir/values.hpp"

/// The numeric conversions of a `JavaFormat`. Each sets `out`, with zeros for padding but no spaces.
namespace weir {

/// `%d`, `%o` and `%x`.
void format_integer(std::string& out, const JavaFormat::Directive& directive, int64_t value, TypeKind kind);
/// `%e`, `%f` and `%g`.
void format_fraction(std::string& out, const JavaFormat::Directive& directive, double value);
void format_fraction(std::string& out, const JavaFormat::Directive& directive, Int128 value, int scale);

}  // namespace weir
