#pragma once

#include <memory>

#include "formats/csv/options.hpp"
#include "weir/format.hpp"

namespace weir {

/// Writes the first `columns` columns of each batch.
std::shared_ptr<const Encoder> make_csv_encoder(size_t columns, CsvOptions options);

}  // namespace weir
