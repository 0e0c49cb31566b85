#pragma once

#include "actors/wire/bytes.hpp"
#include "weir/type.hpp"

namespace weir::wire {

void write_type(Writer& out, const Type& type);
/// Throws unless the bytes are those of a type that SQL could declare.
Type read_type(Reader& in);

}  // namespace weir::wire
