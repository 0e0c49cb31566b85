#pragma once

#include <string>

#include "weir/row_connectors.hpp"

/// Users' sources and sinks of single rows, as tables with `columns`. Errors call them `words`.
namespace weir::extend {

TableSource table_source(detail::RowSource source, Boundedness boundedness, const Schema& columns,
                         std::string words);
TableSink table_sink(const detail::RowSink& sink, const Schema& columns, std::string words);

}  // namespace weir::extend
