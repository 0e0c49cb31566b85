#pragma once

#include <functional>

#include "formats/avro/binding.hpp"
#include "formats/avro/input.hpp"
#include "weir/column_builder.hpp"
#include "weir/format.hpp"

namespace weir::avro {

/// Reads the records of one writer's schema into the rows of one scan. Thread-safe.
class DatumReader {
public:
  DatumReader(NodePtr writer, const Schema& columns, const ScanRequest& request);

  /// `rows` is a ROW of the columns.
  void read(Input& in, ColumnBuilder& rows, RowIndex row) const { read(binding_, in, rows, row); }

private:
  void read(const Binding& binding, Input& in, ColumnBuilder& out, RowIndex row) const;
  void read_list(const Binding& binding, Input& in, ColumnBuilder& out, RowIndex row) const;
  void read_decimal(const Binding& binding, Input& in, ColumnBuilder& out, RowIndex row) const;

  NodePtr writer_;
  Binding binding_;
  bool overflow_is_null_;
};

/// A batch of the fields of a ROW.
Batch batch_of(ColumnBuilder rows);

/// Makes a row of each message that is not null. `reader_for` takes off whatever precedes the datum.
DecodedMessages read_messages(std::span<const Message> messages, const DecodeInput& input,
                              const Schema& columns,
                              const std::function<const DatumReader&(Input&)>& reader_for);

}  // namespace weir::avro
