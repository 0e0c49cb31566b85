#pragma once

#include "formats/arrow/export.hpp"
#include "formats/arrow/module_api.hpp"
#include "weir/bulk_format.hpp"

namespace weir::columnar {

/// Loads the module. Throws if the format cannot hold the columns.
BulkWriterFactory arrow_writing(const Schema& columns, const WriteOptions& options, ExportRules rules);

}  // namespace weir::columnar
