#pragma once

#include "weir/format.hpp"

namespace weir::avro {

/// Reads an object container file, whose header gives the schema that its blocks were written with.
std::shared_ptr<const FileDecoder> open_container(std::string_view head, const Schema& columns,
                                                  const ScanRequest& request);

}  // namespace weir::avro
