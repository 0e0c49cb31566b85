#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "weir/session.hpp"

namespace weir {

/// Builds the topology of a `Recipe` from its argument. The session has been prepared, and has the recipe's
/// settings. The same argument must always give the same topology.
using TopologyFactory = std::function<Topology(Session&, std::string_view argument)>;

/// The functions are called from many threads.
struct WorkerOptions {
  /// `HOST:PORT`. With port 0, the system chooses one.
  std::string listen = "localhost:7400";
  /// As in `Cluster`. Any address but loopback needs them.
  std::string certificates;
  /// 0: one per core.
  int threads = 0;
  /// What it can run beside SQL, by the name that recipes use.
  std::map<std::string, TopologyFactory> topologies;
  /// Adds the program's own connectors, formats and functions to each session that plans a job.
  std::function<void(Session&)> prepare;
  /// Hears of refused peers, and what detached jobs have to tell. It must not throw.
  std::function<void(const std::string&)> on_notice;
};

/// Makes this process a node, as `weir node` does: it runs its share of any number of jobs, and coordinates
/// those that are detached to it.
class Worker {
public:
  /// Returns once it listens.
  explicit Worker(WorkerOptions options);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  Worker(Worker&&) = delete;
  Worker& operator=(Worker&&) = delete;
  /// Stops the jobs that it coordinates, with a last checkpoint. To the others, it is a node that is lost.
  ~Worker();

  /// Where it listens.
  const std::string& address() const;
  /// The detached jobs that it coordinates, and the last hundred that it did.
  std::vector<JobInfo> jobs() const;

private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace weir
