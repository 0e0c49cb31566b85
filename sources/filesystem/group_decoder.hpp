#pragma once

#include <condition_variable>
#include <exception>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "weir/bulk_format.hpp"

namespace weir {

/// Decodes the row groups of one file on the threads that ask for their batches. Thread-safe.
///
/// A group is decoded in order, and has far more batches than are asked for at a time. So a thread whose
/// group is in another's hands works ahead on the next ones, within a bound on memory, rather than wait.
class GroupDecoder {
public:
  struct Place {
    size_t group = 0;
    uint64_t batch = 0;

    auto operator<=>(const Place&) const = default;
  };

  /// Nothing before `first` will be asked for.
  GroupDecoder(std::unique_ptr<BulkReader> file, Place first);

  /// Each batch is taken once. An error is thrown only when its batch is asked for.
  Batch take(Place place);

private:
  struct Group {
    RowGroupCursor cursor;
    /// How many batches have come out of the cursor.
    uint64_t done = 0;
    bool is_busy = false;
    std::exception_ptr error;
  };

  bool has_work(size_t group) const;
  std::optional<size_t> group_to_work_on(size_t wanted) const;
  void decode_next(size_t index, std::unique_lock<std::mutex>& lock);

  std::unique_ptr<BulkReader> file_;
  Place first_;
  std::mutex mutex_;
  std::condition_variable progress_;
  std::vector<Group> groups_;
  std::map<Place, Batch> ready_;
  size_t ready_bytes_ = 0;
};

}  // namespace weir
