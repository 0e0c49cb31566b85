#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "weir/connector.hpp"

/// Formats whose files have a structure, such as a header and blocks or row groups and a footer.
namespace weir {

/// The bytes of one file.
struct BulkInput {
  uint64_t size = 0;
  /// Fills all of the bytes from an offset, or throws. Thread-safe.
  std::function<void(uint64_t offset, std::span<char> bytes)> read;
};

/// Rows that are decoded in order, and apart from those of other groups.
struct RowGroup {
  uint64_t rows = 0;
  /// The size of each of its batches, but for the last.
  RowIndex batch_rows = 0;
};

/// Gives the next batch of a row group: dense, and laid out as `ScanRequest` says.
using RowGroupCursor = std::function<Batch()>;

/// One open file. Thread-safe.
class BulkReader {
public:
  virtual ~BulkReader() = default;

  virtual std::span<const RowGroup> groups() const = 0;
  /// The result must not outlive this reader.
  virtual RowGroupCursor open_group(size_t index) const = 0;
};

/// Makes one file, by adding its bytes to `out` as they become ready.
class BulkWriter {
public:
  virtual ~BulkWriter() = default;

  virtual void write(const Batch& inserts, std::string& out) = 0;
  /// The last call. Only then is the file fit to be read.
  virtual void finish(std::string& out) = 0;
  /// About how much memory the rows take that have not come out yet.
  virtual size_t held_bytes() const = 0;
};

using BulkReaderFactory = std::function<std::unique_ptr<BulkReader>(BulkInput)>;
using BulkWriterFactory = std::function<std::unique_ptr<BulkWriter>()>;

/// The functions check the columns and the options, as those of a `Format` do.
struct BulkFormat {
  using Reading = std::function<BulkReaderFactory(const ScanRequest&)>;

  /// Unset if the format's `Decoder` reads its files.
  std::function<Reading(const Schema& columns, const Options&)> reading;
  std::function<BulkWriterFactory(const Schema& columns, const Options&)> writing;
};

}  // namespace weir
