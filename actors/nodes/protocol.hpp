#pragma once

#include <string>
#include <variant>
#include <vector>

#include "actors/envelope.hpp"
#include "actors/network/connection.hpp"
#include "actors/nodes/outline.hpp"
#include "weir/cluster.hpp"

/// What the processes of a job say to each other. A connection serves one attempt at one job, or one call:
///
///     coordinator to worker   Assign, then Connect, then envelopes and readings until it hangs up
///     worker to worker        Join, then envelopes
///     client to node          Call
///
/// Each of those four gets one answer, which may be a `Refusal`.
namespace weir::nodes {

using actors::Site;

/// Where a job's checkpoints are.
struct SharedFolder {
  std::string address;
  std::string job;
};

/// Asks a worker to build the topology, and to spawn its share of the tasks.
struct Assign {
  std::string attempt;
  Site site;
  /// Of the workers, from site 1 on.
  std::vector<std::string> addresses;
  /// By task.
  std::vector<Site> sites;
  Millis timeout;
  Recipe recipe;
  Outline outline;
  RowIndex max_rows;
  std::optional<uint64_t> memory_limit;
  std::optional<SharedFolder> checkpoints;
};

/// Asks a worker to dial the later workers that its tasks have channels with.
struct Connect {};
struct Unreachable {
  Site site;
  Error reason;
};
struct Connected {
  std::vector<Unreachable> unreachable;
};

struct Join {
  std::string attempt;
  Site from;
  Site to;
};

/// The runtime only carries it: `Server::Services` has the meaning.
struct Call {
  std::string request;
};

struct Accepted {
  /// To a `Call`.
  std::string reply;
};
struct Refusal {
  Error error;
};

/// Stands for a `Start`, whose checkpoint a worker opens for itself.
struct StartFrom {
  actors::TaskId task;
  /// Without what only the coordinator needs.
  std::shared_ptr<const checkpoints::NodeRecord> record;
  std::optional<uint64_t> checkpoint;
};

struct Readings {
  std::map<actors::TaskId, TaskMetrics> tasks;
};

using Message = std::variant<actors::Envelope, Assign, Connect, Connected, Join, Call, Accepted, Refusal,
                             StartFrom, Readings>;

std::string encode(const Message& message);
/// Any bytes give a message or an `Error`.
Message decode(std::string_view bytes);

Error unexpected_message();

/// Waits for as long as the peer lives. Throws a `Refusal`'s error.
Message receive_message(network::Connection& connection);

template <class Expected>
Expected receive(network::Connection& connection) {
  Message message = receive_message(connection);
  if (auto* expected = std::get_if<Expected>(&message)) return std::move(*expected);
  throw unexpected_message();
}

}  // namespace weir::nodes
