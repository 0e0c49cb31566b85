#pragma once

#include <functional>
#include <memory>

#include "formats/json/options.hpp"
#include "formats/text/cells.hpp"
#include "weir/format.hpp"

namespace weir {

/// Whether to keep the latest row, given the cells of all its fields.
using RecordFilter = std::function<bool(const CellColumn&, RowIndex)>;

struct JsonDecoding {
  /// The fields of a record.
  Schema fields;
  FieldUse use;
  JsonOptions options;
  bool overflow_is_null = false;
  /// Makes a filter for one thread. The values of a record that it drops are not converted, so they need not
  /// fit their fields.
  std::function<RecordFilter()> make_filter;
  /// Makes other rows out of the records, given their cells and their columns. Its origins are the table's.
  /// Unset, each record is a row. Called from any thread.
  std::function<DecodedMessages(const CellTable&, std::vector<Column>, const DecodeInput&)> unwrap;
};

std::shared_ptr<const Decoder> make_json_decoder(JsonDecoding decoding);

}  // namespace weir
