#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "sql/nodes/stand_ins.hpp"
#include "sql/nodes/state_image.hpp"
#include "sql/parser/syntax/statement.hpp"
#include "sql/planner/delivery.hpp"
#include "weir/job.hpp"

/// What a session sends to nodes, and what they answer.
namespace weir::session {

/// The name of the recipes whose argument is a `StatementRecipe`.
inline constexpr std::string_view sql_factory = "weir.sql";

/// All that it takes to plan a statement's job again.
struct StatementRecipe {
  StateImage state;
  Excerpt statement;
  plan::ResultNeeds needs;
  StandIns stand_ins;
};

/// Asks a node to run a script without its client. The reply is the script's first job, if it has one.
struct Submission {
  StateImage state;
  Excerpt script;
  /// Whether it is for `Session::run`, rather than `Session::execute`.
  bool is_whole_script;
  bool fresh;
};
struct ListJobs {};
/// The reply is the job, once it has ended, if the node has it.
using StopRequest = syntax::StopJob;
using Request = std::variant<Submission, ListJobs, StopRequest>;

struct DetachedJob {
  std::string id;
  std::string name;
  JobStatus status;
  Millis start_time;
  /// Only told in answer to a stop.
  std::optional<std::string> checkpoint_folder;
};
using Reply = std::vector<DetachedJob>;

std::string encode(const StatementRecipe& recipe);
std::string encode(const Request& request);
std::string encode(const Reply& reply);

StatementRecipe decode_recipe(std::string_view bytes);
Request decode_request(std::string_view bytes);
Reply decode_reply(std::string_view bytes);

}  // namespace weir::session
