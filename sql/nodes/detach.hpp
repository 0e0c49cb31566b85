#pragma once

#include <optional>
#include <vector>

#include "sql/nodes/requests.hpp"
#include "sql/session/audience.hpp"

/// A client's side of detached jobs. The audience hears of nodes that do not answer.
namespace weir::session {

struct Handover {
  /// The session's, before the statement.
  State state;
  /// An INSERT.
  Span statement;
  /// Whether the INSERTs after it in its script go along, to be run in order.
  bool is_whole_script;
  bool fresh;
};

/// Gives it to the first node that answers, and returns once its first job is under way. Throws the first
/// error that planning its statements here gives, or that of a job that fails at once.
std::optional<DetachedJob> detach(const Handover& handover, Audience& audience);

std::vector<DetachedJob> list_detached(const Cluster& cluster, Audience& audience);
/// Returns once the job has ended. Nothing, if no node has it.
std::optional<DetachedJob> stop_detached(const Cluster& cluster, const StopRequest& request,
                                         Audience& audience);

}  // namespace weir::session
