#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "sql/planner/node.hpp"
#include "weir/detail/untyped_stream.hpp"

/// A pipeline builds the same plan as SQL does, so that both are optimised, lowered and checkpointed alike.
namespace weir {

namespace session {
class Workspace;
}

namespace detail {

struct PipelineParts {
  session::Workspace* workspace;
  std::optional<int> parallelism;
  std::vector<plan::PlanPtr> sinks;
  /// Those of its sources, operators and sinks, as messages write them.
  std::set<std::string> names;

  /// "source `orders`". Throws if the pipeline has one of that name.
  std::string take_name(std::string_view kind, std::string_view name);
  /// `name`, with a number that no other in the session has. Plans that are spelt alike are computed once,
  /// and nothing else tells two callables apart.
  std::string numbered(std::string_view name) const;
};

struct UntypedStream::Parts {
  std::shared_ptr<PipelineParts> pipeline;
  /// It starts with the columns of the user's rows.
  plan::PlanPtr plan;
  int width = 0;
  std::optional<int> time;
  std::optional<int> key;

  /// Other rows, computed from the columns of `plan`, with the same event time.
  UntypedStream with_rows(std::vector<ExprPtr> values, const Schema& columns) const;
};

}  // namespace detail
}  // namespace weir
