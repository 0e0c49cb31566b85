#pragma once

#include <memory>

#include "formats/csv/options.hpp"
#include "weir/format.hpp"

namespace weir {

std::shared_ptr<const Decoder> make_csv_decoder(Schema columns, CsvOptions options, ScanRequest request);

}  // namespace weir
