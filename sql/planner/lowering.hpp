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

/// Something that a step remembers, and what keeps it from growing.
struct Retention {
  enum class Bound : uint8_t { size, time, time_to_live, none };

  /// "a row per group"
  std::string_view what;
  Bound bound;
  std::optional<TimeToLive> time_to_live;
  /// Whether the rows that it grows with come from bounded tables alone.
  bool input_ends;
};

/// What has become of a plan node.
struct LoweredStep {
  Demand demand;
  std::vector<NodeId> nodes;
  std::vector<Retention> kept;
};

/// What one plan node sees of the topology that is being built.
class Lowering {
public:
  /// What holds for the whole job.
  struct Job {
    Topology topology;
    const ExprContext* context;
    std::optional<TimeToLive> time_to_live;
    /// By `NodeId`: whether its output ends.
    std::vector<bool> ends;
  };

  Lowering(Job& job, const Node& node, Identity identity, std::vector<Stream> inputs, Demand demand);

  const ExprContext& context() const { return *job_->context; }
  const Settings& settings() const { return context().settings; }
  const Stream& input(size_t index = 0) const { return inputs_[index]; }
  WindowClock clock_of(const Windowing& windowing) const {
    return windowing.zoned ? WindowClock{settings().zone} : WindowClock{};
  }
  /// Whether anything downstream needs the node's `-U`. If not, it may still send them.
  bool update_before_wanted() const { return step_.demand.update_before; }
  TimeNeed time_wanted() const { return step_.demand.time; }

  /// Of the state that the node keeps of an input, unless windows or watermarks bound it.
  std::optional<TimeToLive> time_to_live(size_t input = 0) const;

  /// These say what the node keeps, in a literal for EXPLAIN: of one `input`, or of them all.
  void keeps(std::string_view what, Retention::Bound bound, std::optional<size_t> input = std::nullopt);
  OperatorNode expiring(OperatorFactory make_operator, std::string_view what,
                        Retention::Bound bound = Retention::Bound::time_to_live);
  OperatorNode timed(OperatorFactory make_operator, std::string_view what, bool waits_for_watermark = true);

  /// These name what they add after the node's origin, and skip shuffles that would move no row.
  Stream add(SourceNode source, int parallelism);
  Stream add(OperatorNode task, const std::vector<Feed>& feeds);
  Stream add(Sink sink, const Feed& feed, std::optional<int> parallelism);
  /// A step that rows pass where they are, on their way to the node's own.
  Stream add_preparation(OperatorNode task, const Stream& rows);

  LoweredStep step() && { return std::move(step_); }

private:
  bool ends(const Stream& stream) const { return job_->ends[stream.node]; }
  int parallelism_for(const std::vector<Feed>& feeds) const;
  Stream add(decltype(weir::Node::task) task, const std::vector<Feed>& feeds, int parallelism,
             std::string_view name_prefix = {});

  Job* job_;
  const Node* node_;
  Identity identity_;
  std::vector<Stream> inputs_;
  LoweredStep step_;
};

}  // namespace weir::plan
