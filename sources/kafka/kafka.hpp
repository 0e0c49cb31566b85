#pragma once

#include <string>

#include "weir/connector.hpp"

namespace weir {

/// Reads topics, with a split for each partition.
TableSource kafka_source(const TableSpec& table);
/// Reads each record as the new row of its key, or as a delete if its value is null.
TableSource upsert_kafka_source(const TableSpec& table);

/// The options that reading shares with writing.
std::string kafka_options_reference();
std::string kafka_source_options_reference();

}  // namespace weir
