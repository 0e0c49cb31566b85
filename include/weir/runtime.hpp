#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "weir/topology.hpp"

namespace weir {

struct JobOptions {
  /// The most rows in a batch. Results do not depend on it.
  RowIndex max_rows = 4096;
  /// Hears what the user should know while the job runs. Called by one thread at a time.
  std::function<void(const std::string&)> on_notice;
  /// How often operators are flushed and sinks commit.
  Millis barrier_interval = 30'000;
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

  /// Stops reading, and flushes and commits what was emitted, without advancing time. Returns at once;
  /// any thread may call it.
  void stop() const;
  /// Blocks until the job has ended. Throws the error that failed it.
  JobReport wait() const;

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
