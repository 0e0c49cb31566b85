#pragma once

#include "formats/arrow/binding.hpp"
#include "weir/batch.hpp"

namespace weir::columnar {

struct ImportRules {
  /// Timestamps are stored as instants, and stand for this zone's wall clock.
  TimeZone zone;
  /// As in `ScanRequest`.
  bool overflow_is_null = false;
};

/// Copies the rows of a struct array. A column without a binding is NULL. Throws on a value that its column
/// cannot hold.
Batch import_batch(const ArrowArray& array, const Binding& binding, const Type& row,
                   const ImportRules& rules);

}  // namespace weir::columnar
