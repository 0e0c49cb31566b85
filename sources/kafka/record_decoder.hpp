#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "clients/kafka/table_options.hpp"
#include "sources/kafka/records.hpp"
#include "weir/format.hpp"

namespace weir::kafka {

/// Which of a table's columns a record's key and value hold, and in which formats.
struct RecordLayout {
  struct Part {
    std::vector<int> columns;
    DecodingFormat format;
  };

  Schema columns;
  std::optional<Part> key;
  Part value;
  Flavor flavor;

  static RecordLayout of(const TableSpec& table, const TableOptions& options, Flavor flavor);
  /// The record's own, and under `value.` that of the value's format.
  Schema metadata() const;
};

/// Turns records into the batches of one scan. Thread-safe.
class RecordDecoder {
public:
  RecordDecoder(RecordLayout layout, const ScanRequest& request);

  bool reads(std::string_view metadata) const;
  Records::Wanted wanted() const;
  Batch decode(const std::shared_ptr<const Records>& records, const TaskContext& context) const;

private:
  DecodedMessages decode(const Records& records, const DecodeInput& input) const;
  DecodedMessages decode_keys(const Records& records, const DecodeInput& input,
                              DecodedMessages& values) const;

  RecordLayout layout_;
  Schema metadata_;
  std::shared_ptr<const Decoder> keys_;
  std::shared_ptr<const Decoder> values_;
};

}  // namespace weir::kafka
