#pragma once

#include <memory>
#include <string_view>

#include "formats/json/options.hpp"
#include "formats/json/shape.hpp"
#include "formats/text/cells.hpp"

namespace weir {

/// Parses and validates any JSON record with simdjson, and notes the values that a table uses.
class RecordParser {
public:
  RecordParser(CellTable& table, const JsonOptions& options);
  RecordParser(const RecordParser&) = delete;
  RecordParser& operator=(const RecordParser&) = delete;
  RecordParser(RecordParser&&) = delete;
  RecordParser& operator=(RecordParser&&) = delete;
  ~RecordParser();

  /// Adds a row for an object, or one for each object of an array. `record` must be padded as a `Buffer`
  /// is. After an error, the caller must take back what was added.
  void parse(std::string_view record, size_t origin, RecordTrace* trace);

private:
  class Walker;
  std::unique_ptr<Walker> walker_;
};

}  // namespace weir
