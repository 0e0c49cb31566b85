#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "formats/csv/layout.hpp"
#include "formats/text/cells.hpp"
#include "formats/text/charset.hpp"
#include "weir/format.hpp"

namespace weir {

/// Turns CSV records into a batch. It serves one thread at a time, and keeps its memory between batches.
class CsvRecordReader {
public:
  CsvRecordReader(const Schema& columns, CsvOptions options, const ScanRequest& request);

  Batch read_stretch(std::string_view text, const CsvLayout& layout, const DecodeInput& input);
  DecodedMessages read_messages(std::span<const Message> messages, const CsvLayout& layout,
                                const DecodeInput& input);
  /// As `FileDecoder::whole_records`.
  size_t whole_records(std::string_view bytes, const CsvDialect& dialect);

private:
  void start(const CsvLayout& layout);
  /// The records' origins are their offsets, unless they are in a `message`.
  void read(std::string_view text, const CsvLayout& layout, std::optional<size_t> message,
            const DecodeInput& input);
  /// Gives the number of fields.
  size_t read_fields(CsvTokenizer& tokens);
  void add_with_care(CellColumn& column, std::string_view text, bool is_unescaped);
  void add_parts(CellColumn& column, std::string_view text);
  std::optional<Error> fault_of(std::string_view record, size_t fields, CsvTokenizer::Fault fault) const;
  Batch finish(const CsvLayout& layout, const DecodeInput& input);

  CsvOptions options_;
  bool overflow_is_null_;
  /// Unset for UTF-8.
  std::optional<Transcoder> to_utf8_;
  CellTable table_;
  DelimiterScan scan_;
  /// Of the last field that could be refused.
  bool ends_record_ = false;

  struct Target {
    /// Null if the field is not used.
    CellColumn* column;
    /// Whether a field's text is its cell as it stands.
    bool is_plain;
  };
  /// One for each field of a record.
  std::vector<Target> targets_;
};

}  // namespace weir
