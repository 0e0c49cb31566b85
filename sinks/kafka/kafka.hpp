#pragma once

#include <string>

#include "weir/connector.hpp"

namespace weir {

/// Writes a record for each change.
TableSink kafka_sink(const TableSpec& table);
/// Writes each key's new row, or a null value where it was deleted.
TableSink upsert_kafka_sink(const TableSpec& table);

std::string kafka_sink_options_reference();

}  // namespace weir
