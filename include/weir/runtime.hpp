#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "weir/metrics.hpp"
#include "weir/topology.hpp"

namespace weir {

class CheckpointFolder;

/// Makes the folder at a path or `file:` URI if need be, and locks it while the result lives. Throws if
/// it is locked already.
std::shared_ptr<const CheckpointFolder> open_checkpoint_folder(std::string_view address);

struct CheckpointOptions {
  std::shared_ptr<const CheckpointFolder> folder;
  /// Tells apart the jobs that share the folder. A job resumes from the latest checkpoint of its name.
  std::string job = "job";
  /// False if some operator holds rows outside its state. Only the start and the end of the job are then
  /// stored, and nothing is committed before the end.
  bool resumable = true;
};

struct JobOptions {
  /// The most rows in a batch. Results do not depend on it.
  RowIndex max_rows = 4096;
  /// Hears what the user should know while the job runs. Called by one thread at a time.
  std::function<void(const std::string&)> on_notice;
  /// How often operators are flushed and sinks commit.
  Millis barrier_interval = 30'000;
  /// If set, each barrier stores a checkpoint.
  std::optional<CheckpointOptions> checkpoints;
  /// The job fails once the process holds more bytes. Unset: 85% of the machine's or the cgroup's memory.
  std::optional<uint64_t> memory_limit;
};

struct JobReport {
  struct Dropped {
    std::string node;
    DropReason reason;
    uint64_t rows;
  };

  /// Whether `Job::stop` ended the job before its input did.
  bool stopped = false;
  std::vector<Dropped> dropped;
};

/// A running topology. Destroying it stops the job and waits for it.
class Job {
public:
  class Handle;
  explicit Job(std::unique_ptr<Handle> handle);
  Job(Job&&) noexcept;
  Job& operator=(Job&&) noexcept;
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job();

  /// Stops reading and sends a last barrier, which commits what was emitted, without advancing time.
  /// Returns at once; any thread may call it.
  void stop() const;
  /// Sends a barrier as soon as the last one is done, without waiting for the interval. Returns at once;
  /// any thread may call it.
  void checkpoint() const;
  /// Blocks until the job has ended. Throws the error that failed it.
  JobReport wait() const;
  /// Any thread may call it, also after the end.
  JobMetrics metrics() const;

private:
  std::unique_ptr<Handle> handle_;
};

struct RuntimeOptions {
  /// 0: one per core.
  int threads = 0;
  std::shared_ptr<const Clock> clock = system_clock();
};

/// The threads that jobs run on. It must outlive them.
class Runtime {
public:
  explicit Runtime(RuntimeOptions options = {});
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  Runtime(Runtime&&) = delete;
  Runtime& operator=(Runtime&&) = delete;
  ~Runtime();

  /// Starts one actor for each partition of each node.
  Job spawn(Topology topology, JobOptions options = {});
  const std::shared_ptr<const Clock>& clock() const;

private:
  class Actors;
  std::unique_ptr<Actors> actors_;
};

}  // namespace weir
