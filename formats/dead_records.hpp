#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "weir/format.hpp"

namespace weir {

/// Sets aside the bad records of one batch, for a source of a job that keeps dead letters.
class DeadRecords {
public:
  /// Finds a record from the number that `DecodeInput::place_of` knows it by. Thread-safe.
  using RecordOrigins = std::function<RowOrigin(size_t record)>;

  /// For `DecodeInput::set_aside`. The result refers to this object.
  std::function<void(size_t, const Error&)> collector();

  /// Counts and keeps the bad records. Gives the rest of the rows, with their origins. `records` has the
  /// record of each row, or is empty if the decoder does not tell.
  Batch settle(const Batch& rows, std::vector<RowIndex> records, RecordOrigins origin_of,
               const TaskContext& context) const;

private:
  /// The first error of each record.
  std::map<size_t, std::string> errors_;
};

/// Drops a record that cannot be read, if errors are ignored or dead letters are kept. Otherwise throws, with
/// its place.
void reject_record(Error error, size_t origin, bool ignore_errors, const DecodeInput& input);

}  // namespace weir
