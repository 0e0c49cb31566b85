#pragma once

#include <optional>
#include <string>
#include <vector>

#include "expressions/context.hpp"
#include "operators/window/window_clock.hpp"
#include "sql/planner/node.hpp"
#include "weir/topology.hpp"

namespace weir::plan {

/// The output of a node of the topology.
struct Stream {
  NodeId node = 0;
  int parallelism = 1;
  /// If not empty, each row is where routing by these columns would send it.
  std::vector<int> partitioned_by;

  /// Notes that the rows are still where routing by `key` put them.
  Stream partitioned(std::vector<int> key) const { return {node, parallelism, std::move(key)}; }
};

/// A stream on its way into an operator, with the routing that the operator needs.
struct Feed {
  /// Rows stay in their partition.
  static Feed forward(Stream stream) { return {std::move(stream), std::nullopt}; }
  /// Rows that agree on `key` meet in one partition: all rows, if it is empty.
  static Feed by_key(Stream stream, std::vector<int> key) { return {std::move(stream), std::move(key)}; }

  Feed into(Port other) const { return {stream, key, other}; }

  Stream stream;
  std::optional<std::vector<int>> key;
  Port port = Port::left;
};

/// What the readers of a node need of its output, all together.
struct Demand {
  bool update_before = false;
  TimeNeed time = TimeNeed::none;
};

/// What one plan node sees of the topology that is being built.
class Lowering {
public:
  /// What holds for the whole job.
  struct Job {
    Topology topology;
    const ExprContext* context;
    std::optional<TimeToLive> time_to_live;
  };

  Lowering(Job& job, const Node& node, Identity identity, std::vector<Stream> inputs, Demand demand);

  const ExprContext& context() const { return *job_->context; }
  const Settings& settings() const { return context().settings; }
  const Stream& input(size_t index = 0) const { return inputs_[index]; }
  WindowClock clock_of(const Windowing& windowing) const {
    return windowing.zoned ? WindowClock{settings().zone} : WindowClock{};
  }
  /// Whether anything downstream needs the node's `-U`. If not, it may still send them.
  bool update_before_wanted() const { return demand_.update_before; }
  TimeNeed time_wanted() const { return demand_.time; }

  /// Of the state that the node keeps of an input, unless windows or watermarks bound it.
  std::optional<TimeToLive> time_to_live(size_t input = 0) const;
  OperatorNode expiring(OperatorFactory make_operator) const {
    return {.make_operator = std::move(make_operator), .time_to_live = time_to_live()};
  }

  /// These name what they add after the node's origin, and skip shuffles that would move no row.
  Stream add(SourceNode source, int parallelism);
  Stream add(OperatorNode task, const std::vector<Feed>& feeds);
  Stream add(Sink sink, const Feed& feed, std::optional<int> parallelism);

private:
  int parallelism_for(const std::vector<Feed>& feeds) const;
  Stream add(decltype(weir::Node::task) task, const std::vector<Feed>& feeds, int parallelism);

  Job* job_;
  const Node* node_;
  Identity identity_;
  std::vector<Stream> inputs_;
  Demand demand_;
};

}  // namespace weir::plan
