#pragma once

#include <string>

#include "weir/connector.hpp"

namespace weir {

/// These keep a document for each row, through the bulk API that both servers share.
TableSink elasticsearch_sink(const TableSpec& table);
TableSink opensearch_sink(const TableSpec& table);

std::string search_options_reference();

}  // namespace weir
