#pragma once

#include "formats/avro/binding.hpp"
#include "weir/format.hpp"

namespace weir::avro {

/// Writes rows as the records of one schema. Thread-safe.
class DatumWriter {
public:
  DatumWriter(NodePtr schema, const Schema& columns);

  /// Each record starts with `prefix`.
  void write(const Batch& batch, std::string_view prefix, EncodedRows& rows) const;

private:
  NodePtr schema_;
  Binding binding_;
};

}  // namespace weir::avro
