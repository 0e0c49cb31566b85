#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "weir/operator.hpp"
#include "weir/sink.hpp"
#include "weir/source.hpp"
#include "weir/time_to_live.hpp"

namespace weir {

/// A node's index in its topology.
using NodeId = size_t;

/// Which partition of a node gets each row. Every rule keeps the order of one sender's rows.
struct Routing {
  enum class Rule : uint8_t { forward, by_key, to_one, to_all };

  /// Partition `i` sends to partition `i` modulo the receiver's parallelism.
  static Routing forward() { return {Rule::forward, {}}; }
  static Routing by_key(std::vector<int> columns) { return {Rule::by_key, std::move(columns)}; }
  static Routing to_one() { return {Rule::to_one, {}}; }
  static Routing to_all() { return {Rule::to_all, {}}; }

  Rule rule;
  std::vector<int> key;
};

/// Several inputs on one port are a union.
struct Input {
  NodeId from;
  Routing routing = Routing::forward();
  Port port = Port::left;
};

/// How a source's rows tell the time. Both columns are timestamps, as `SourceNode::make_transform` leaves
/// them.
struct EventTime {
  int time_column;
  /// The watermark that each row asks for. It is the last column, and is not sent on.
  int watermark_column;
  /// Send each watermark exactly, not 1 ms early, so that rows which share a time can be late.
  bool exact = false;
  /// A split that is caught up and silent for this long sends its exact watermark.
  Millis settle_after = 200;
  /// A split that is caught up and silent for this long stops holding the watermark back.
  std::optional<Millis> idle_after;
  /// Mark every rise of the watermark within a batch, and not only those that make the next row late.
  bool marks_every_rise = false;
};

/// Gives other columns for the same rows. One thread at a time calls it.
using BatchTransform = std::function<Batch(const Batch&)>;

struct SourceNode {
  Source source;
  /// If set, applied to each decoded batch, to compute columns.
  std::function<BatchTransform(const TaskContext&)> make_transform;
  std::optional<EventTime> event_time;
};

struct OperatorNode {
  OperatorFactory make_operator;
  /// Whether output waits for the watermark, so that users should hear when it is stuck.
  bool waits_for_watermark = false;
  /// Whether its calls may wait for a server, so that it needs a thread of its own.
  bool blocks = false;
  /// If set, entries of its state that have no timer are erased so long after they were last written.
  std::optional<TimeToLive> time_to_live;
};

/// How a node finds its own part of a checkpoint.
struct Identity {
  /// A hash of all that gives its state a meaning. A source's positions are state, as is a sink's output.
  uint64_t definition = 0;
  /// A hash of what may change without harm. It only tells apart nodes of one definition.
  uint64_t filters = 0;
  /// Of a sink: whether its input revises rows, so that it must have been there from the start.
  bool takes_updates = false;
};

struct Node {
  /// What messages call it, in the user's words: "table `orders`", "GROUP BY".
  std::string name;
  int parallelism = 1;
  std::vector<Input> inputs;
  std::variant<SourceNode, OperatorNode, Sink> task;
  /// Unset: its name is its definition.
  std::optional<Identity> identity;
};

/// A dataflow that is ready to be spawned, any number of times.
class Topology {
public:
  /// A node's inputs must have been added before it, so there are no cycles.
  NodeId add(Node node);

  const std::vector<Node>& nodes() const { return nodes_; }

private:
  std::vector<Node> nodes_;
};

}  // namespace weir
