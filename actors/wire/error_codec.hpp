#pragma once

#include "actors/wire/bytes.hpp"

namespace weir::wire {

/// With the SQL that it points at.
void write_error(Writer& out, const Error& error);
Error read_error(Reader& in);

}  // namespace weir::wire
