#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "operators/over/over.hpp"
#include "state/entry.hpp"

namespace weir {

/// Where a row of a stream stands.
struct RowPlace {
  Entry partition;
  Millis time;
  /// Whether the row before it in the batch, of whichever partition, is of the same moment.
  bool ties = false;
  /// Whether the partition's frames count as expired, though they are still there.
  bool starts_anew = false;
};

/// Computes some of the calls of an OVER on a stream.
class StreamFunction {
public:
  virtual ~StreamFunction() = default;

  /// The batch is dense, and has a place for each row. Sets this function's own among `results`.
  virtual void compute(const Batch& batch, std::span<const RowPlace> places,
                       std::span<std::optional<Column>> results) = 0;
};

/// Functions that compute all the calls between them. They add their slots to the partitions' `layout`.
std::vector<std::unique_ptr<StreamFunction>> make_stream_functions(const OverSpec& spec, EntryLayout& layout);

}  // namespace weir
