#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "weir/clock.hpp"

namespace weir {

class StateStore;
struct DeadLetter;

enum class DropReason : uint8_t { late, unreadable, null_in_not_null_column };

/// What the runtime lends to one source reader, operator partition or sink partition. The functions
/// may be called from any thread, also after the job has ended.
struct TaskContext {
  int partition = 0;
  int parallelism = 1;
  /// The size at which to cut output into batches.
  RowIndex max_rows = 4096;
  std::shared_ptr<const Clock> clock;
  /// Whatever is kept here is checkpointed and rescaled, with no code in the task. It outlives the task.
  StateStore* state = nullptr;

  /// Counts rows that were left out, for the job's report.
  std::function<void(DropReason, uint64_t rows)> count_dropped;
  /// Keeps a row that was left out, besides its being counted. Unset unless the job keeps dead letters.
  std::function<void(const DeadLetter&)> keep_dropped;
  /// Tells the user something that is not an error.
  std::function<void(std::string)> notify;
  /// Asks for a call of `Task::on_timer`, after which a source reader is asked for data again.
  std::function<void()> wake;
};

/// What source readers, operators and sinks have in common. A task is called by one thread at a time,
/// and fails its job by throwing.
class Task {
public:
  Task() = default;
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;
  Task(Task&&) = delete;
  Task& operator=(Task&&) = delete;
  virtual ~Task() = default;

  /// The processing time at which to be woken. Asked again after every call.
  virtual std::optional<Millis> next_timer() const { return std::nullopt; }
};

}  // namespace weir
