#include "sql/nodes/detach.hpp"

#include <algorithm>

#include "actors/nodes/caller.hpp"
#include "core/errors.hpp"
#include "sql/nodes/replanning.hpp"
#include "sql/parser/parser.hpp"

namespace weir::session {
namespace {

void require_no_local_source(const PlannedJob& job, const Span& statement) {
  for (const Node& node : job.topology.nodes()) {
    const auto* reader = std::get_if<SourceNode>(&node.task);
    if (reader == nullptr || !reader->source.local) continue;
    throw input_error("the job cannot be detached, since {} gets its rows from this process", node.name)
        .at(statement);
  }
}

/// Whether the statement is there for an answer, which only the client can show.
bool is_for_client(const syntax::Statement& statement, const Effect& effect) {
  return !is_insert(statement) && !std::holds_alternative<std::monostate>(effect) &&
         !std::holds_alternative<Notice>(effect);
}

/// Plans each statement, and gives the script without those that are for the client.
Excerpt script_for_node(const Handover& handover) {
  Span whole = handover.statement;
  if (handover.is_whole_script) whole.end = whole.script->text.size();
  const Excerpt original = Excerpt::of(whole);
  const auto script = std::make_shared<const Script>(original.to_script());
  std::string text = script->text;

  State state = handover.state;
  parser::Parser parser{script};
  while (const std::optional<syntax::Statement> statement = parser.next()) {
    const Effect effect = interpret(state, *statement, {});
    if (std::holds_alternative<syntax::Exit>(effect)) break;
    if (is_insert(*statement)) require_no_local_source(std::get<PlannedJob>(effect), statement->span);
    if (!is_for_client(*statement, effect)) continue;
    const auto is_no_line_feed = [](char byte) { return byte != '\n'; };
    std::replace_if(text.begin() + statement->span.begin, text.begin() + statement->span.end, is_no_line_feed,
                    ' ');
  }
  return {.script_name = script->name, .text = std::move(text)};
}

/// Asks the nodes in order, for as long as `hear` returns true.
void ask_nodes(const Cluster& cluster, const Request& request, Audience& audience,
               const std::function<bool(const std::string& node, Reply)>& hear) {
  const std::string bytes = encode(request);
  nodes::call_nodes(
      cluster,
      [&](const std::string& node, const nodes::Ask& ask) { return hear(node, decode_reply(ask(bytes))); },
      [&](const Error& error) { audience.notify(error.what()); });
}

}  // namespace

std::optional<DetachedJob> detach(const Handover& handover, Audience& audience) {
  const std::optional<Cluster>& cluster = handover.state.configuration.cluster();
  if (!cluster) throw input_error("a job cannot be detached without nodes").hint("name them with --nodes");
  Excerpt script = script_for_node(handover);
  StateImage state = StateImage::of(handover.state, script.text);
  const Submission submission{std::move(state), std::move(script), handover.is_whole_script, handover.fresh};

  std::optional<DetachedJob> first;
  ask_nodes(*cluster, submission, audience, [&](const std::string& node, const Reply& reply) {
    if (!reply.empty()) first = reply.front();
    audience.notify(first ? fmt::format("detached to node {}", node)
                          : "all of it had finished in an earlier run");
    return false;
  });
  return first;
}

std::vector<DetachedJob> list_detached(const Cluster& cluster, Audience& audience) {
  std::vector<DetachedJob> jobs;
  ask_nodes(cluster, ListJobs{}, audience, [&](const std::string& /*node*/, const Reply& reply) {
    jobs.insert(jobs.end(), reply.begin(), reply.end());
    return true;
  });
  return jobs;
}

std::optional<DetachedJob> stop_detached(const Cluster& cluster, const StopRequest& request,
                                         Audience& audience) {
  std::optional<DetachedJob> stopped;
  ask_nodes(cluster, request, audience, [&](const std::string& /*node*/, const Reply& reply) {
    if (!reply.empty()) stopped = reply.front();
    return reply.empty();
  });
  return stopped;
}

}  // namespace weir::session
