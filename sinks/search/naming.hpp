#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "expressions/time/date_formatter.hpp"
#include "weir/batch.hpp"
#include "weir/clock.hpp"
#include "weir/connector.hpp"

/// Where the document of a row is, exactly as Flink has it.
namespace weir::search {

/// The option `index`: `logs`, `logs-{city}`, `logs-{ts|yyyy-MM-dd}` or `logs-{now()|yyyy-MM-dd}`.
class IndexPattern {
public:
  /// Throws if it is malformed, or does not suit the table.
  IndexPattern(std::string_view pattern, const TableSpec& table);

  std::optional<int> column() const { return column_; }
  bool follows_clock() const { return formatter_ && !column_; }

  void append_name(std::string& out, const Batch& batch, RowIndex row, const Clock& clock);

private:
  void read_placeholder(std::string_view placeholder, const TableSpec& table);
  void append_field(std::string& out, const Column& column, RowIndex row);

  std::string prefix_;
  std::string suffix_;
  std::optional<int> column_;
  std::optional<DateFormatter> formatter_;
  /// UTC for a time that has no zone.
  TimeZone zone_;
};

class DocumentNamer {
public:
  /// Throws if the primary key cannot be an id.
  DocumentNamer(const TableSpec& table, IndexPattern index, std::string key_delimiter);

  bool gives_ids() const { return !key_.empty(); }
  /// `{"_index":"totals","_id":"Oslo_9"}`. Without a primary key there is no id.
  void append_target(std::string& out, const Batch& batch, RowIndex row, const Clock& clock);

private:
  IndexPattern index_;
  std::vector<int> key_;
  std::string key_delimiter_;
  std::string scratch_;
};

}  // namespace weir::search
