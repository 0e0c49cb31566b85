#pragma once

#include "sinks/iceberg/manifest.hpp"

namespace weir::iceberg {

/// Of a snapshot that adds these files to `parent`, which is null for the first.
Properties summary_of(const ContentTotals& added, const Snapshot* parent);

}  // namespace weir::iceberg
