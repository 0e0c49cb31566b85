#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "weir/cluster.hpp"
#include "weir/job.hpp"
#include "weir/topology.hpp"

namespace weir {

class CheckpointFolder;
class DeadLetterBox;
struct HostSystem;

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
  /// If set, it gets the late and the unreadable rows, and an unreadable one fails no job: see
  /// `dead_letter.hpp`.
  std::shared_ptr<DeadLetterBox> dead_letters;
  /// If set, the tasks run on these nodes, and this process coordinates them.
  std::optional<Deployment> deployment;
};

struct RuntimeOptions {
  /// 0: one per core.
  int threads = 0;
  std::shared_ptr<const Clock> clock = system_clock();
  /// If set, jobs run on the threads of the program's own actor system: see `weir/caf.hpp`.
  std::shared_ptr<const HostSystem> host;
};

/// The threads that jobs run on. They last until it and its jobs are gone.
class Runtime {
public:
  explicit Runtime(RuntimeOptions options = {});
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  Runtime(Runtime&&) = delete;
  Runtime& operator=(Runtime&&) = delete;
  ~Runtime();

  /// Starts one actor for each partition of each node. With a deployment, it waits until the nodes have
  /// taken their shares, and throws if they do not.
  Job spawn(Topology topology, JobOptions options = {});
  const std::shared_ptr<const Clock>& clock() const;

private:
  class Actors;
  std::shared_ptr<Actors> actors_;
};

}  // namespace weir
