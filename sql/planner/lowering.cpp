#include "sql/planner/lowering.hpp"

#include <algorithm>

namespace weir::plan {
namespace {

Routing routing_of(const Feed& feed, int parallelism) {
  if (!feed.key || parallelism == 1) return Routing::forward();
  if (feed.key->empty()) return Routing::to_one();
  const bool in_place = feed.stream.parallelism == parallelism && feed.stream.partitioned_by == *feed.key;
  return in_place ? Routing::forward() : Routing::by_key(*feed.key);
}

}  // namespace

Lowering::Lowering(Job& job, const Node& node, Identity identity, std::vector<Stream> inputs, Demand demand)
    : job_{&job}, node_{&node}, identity_{identity}, inputs_{std::move(inputs)}, step_{demand} {}

std::optional<TimeToLive> Lowering::time_to_live(size_t input) const {
  const std::optional<Millis> hinted = node_->origin().time_to_live.at(input);
  if (node_->batch_mode() || hinted == 0) return std::nullopt;
  return hinted ? TimeToLive::at_least(*hinted) : job_->time_to_live;
}

void Lowering::keeps(std::string_view what, Retention::Bound bound, std::optional<size_t> input) {
  const bool input_ends =
      input ? ends(inputs_[*input]) : std::ranges::all_of(inputs_, std::bind_front(&Lowering::ends, this));
  step_.kept.push_back({what, bound, time_to_live(input.value_or(0)), input_ends});
}

OperatorNode Lowering::expiring(OperatorFactory make_operator, std::string_view what,
                                Retention::Bound bound) {
  keeps(what, bound);
  return {.make_operator = std::move(make_operator), .time_to_live = time_to_live()};
}

OperatorNode Lowering::timed(OperatorFactory make_operator, std::string_view what, bool waits_for_watermark) {
  keeps(what, Retention::Bound::time);
  return {std::move(make_operator), waits_for_watermark};
}

Stream Lowering::add(SourceNode source, int parallelism) { return add(std::move(source), {}, parallelism); }

Stream Lowering::add(OperatorNode task, const std::vector<Feed>& feeds) {
  return add(std::move(task), feeds, parallelism_for(feeds));
}

Stream Lowering::add(Sink sink, const Feed& feed, std::optional<int> parallelism) {
  return add(std::move(sink), std::vector{feed}, parallelism.value_or(parallelism_for({feed})));
}

Stream Lowering::add_preparation(OperatorNode task, const Stream& rows) {
  return add(std::move(task), {Feed::forward(rows)}, rows.parallelism, "before ")
      .partitioned(rows.partitioned_by);
}

int Lowering::parallelism_for(const std::vector<Feed>& feeds) const {
  int widest = 1;
  for (const Feed& feed : feeds) {
    if (feed.key) return feed.key->empty() ? 1 : settings().parallelism;
    widest = std::max(widest, feed.stream.parallelism);
  }
  return widest;
}

Stream Lowering::add(decltype(weir::Node::task) task, const std::vector<Feed>& feeds, int parallelism,
                     std::string_view name_prefix) {
  const auto* reader = std::get_if<SourceNode>(&task);
  job_->ends.push_back(
      reader != nullptr ? reader->source.bounded
                        : std::ranges::all_of(feeds, std::bind_front(&Lowering::ends, this), &Feed::stream));
  weir::Node step{
      std::string{name_prefix} + node_->origin().words, parallelism, {}, std::move(task), identity_};
  for (const Feed& feed : feeds)
    step.inputs.push_back({feed.stream.node, routing_of(feed, parallelism), feed.port});
  return {step_.nodes.emplace_back(job_->topology.add(std::move(step))), parallelism, {}};
}

}  // namespace weir::plan
