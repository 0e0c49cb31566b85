#pragma once

#include <optional>
#include <string>
#include <variant>

#include "sql/parser/syntax/statement.hpp"
#include "sql/planner/delivery.hpp"
#include "sql/session/listing.hpp"
#include "sql/session/state.hpp"
#include "weir/topology.hpp"

namespace weir::session {

struct Notice {
  std::string text;
};

struct PlannedJob {
  Topology topology;
  /// Of a query. An INSERT has none.
  std::optional<ResultHeader> result;
  /// What Flink calls it, unless `pipeline.name` is set.
  std::string name = "collect";
  /// Of EXPLAIN ANALYZE: what to show once the job has ended.
  std::function<Listing(const JobMetrics&)> analysis;
  /// How nodes build the same topology. A job without one cannot run on them.
  std::optional<Recipe> recipe;
  /// By the plan of version 1, for a checkpoint that fits no other.
  std::optional<Topology> first_version;
};

/// What is left to do for a statement once the state has been changed.
using Effect = std::variant<std::monostate, Notice, Listing, PlannedJob, syntax::ShowJobs, syntax::StopJob,
                            syntax::Exit>;

class Audience;

/// Where a query's rows go.
struct ResultTarget {
  /// Must outlive the job. Null if the job will not run.
  Audience* audience = nullptr;
  plan::ResultNeeds needs;
};

/// Changes `state` as the statement says, and plans its job, with a query's rows going to `results`. It runs
/// nothing, so a check and a run refuse the same statements.
Effect interpret(State& state, const syntax::Statement& statement, const ResultTarget& results);

}  // namespace weir::session
