#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "clients/kafka/producer.hpp"
#include "clients/kafka/table_options.hpp"
#include "core/regex.hpp"
#include "weir/format.hpp"

namespace weir::kafka {

/// How the rows of a table become records.
struct RecordEncoding {
  struct Part {
    std::vector<int> columns;
    EncodingFormat format;
  };

  std::vector<std::string> topics;
  std::optional<std::string> topic_pattern;
  std::optional<Part> key;
  Part value;
  Flavor flavor;
  /// Where batches hold the metadata that is written.
  std::optional<int> topic_at;
  std::optional<int> headers_at;
  std::optional<int> timestamp_at;

  static RecordEncoding of(const TableSpec& table, const TableOptions& options, Flavor flavor);
  /// What can be written beside a record's key and value.
  Schema metadata() const;
  /// For batches that hold `written`, which is some of `metadata`, from the column `first` on.
  RecordEncoding with_metadata(const Schema& written, int first) const;
};

/// Makes a record of each row, for one writer.
class RecordEncoder {
public:
  explicit RecordEncoder(RecordEncoding encoding);

  /// A record is valid only during its call of `take`.
  void encode(const Batch& batch, const std::function<void(const OutgoingRecord&)>& take);

private:
  std::string_view topic_of(const Batch& batch, RowIndex row);

  RecordEncoding encoding_;
  std::optional<Regex> topic_pattern_;
  EncodedRows keys_;
  EncodedRows values_;
};

}  // namespace weir::kafka
