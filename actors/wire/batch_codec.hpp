#pragma once

#include "actors/wire/bytes.hpp"
#include "weir/batch.hpp"

/// A batch is sent column by column, with only its selected rows, and of those only the values that are not
/// NULL. A constant is sent once.
namespace weir::wire {

/// About as many bytes as `write_batch` takes, at a fraction of its cost.
size_t estimate_size(const Batch& batch);

void write_batch(Writer& out, const Batch& batch);

/// A dense batch that owns its values. Any bytes give either that or an `Error`, and take time and memory in
/// proportion to their number.
Batch read_batch(Reader& in);

}  // namespace weir::wire
