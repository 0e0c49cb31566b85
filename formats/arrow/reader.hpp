#pragma once

#include "formats/arrow/module_api.hpp"
#include "weir/bulk_format.hpp"

namespace weir::columnar {

/// `zone` is that of `ImportRules`. Loads the module.
BulkFormat::Reading arrow_reading(FileKind kind, const Schema& columns, const TimeZone& zone);

}  // namespace weir::columnar
