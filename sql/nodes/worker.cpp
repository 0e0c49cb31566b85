#include "weir/worker.hpp"

#include <algorithm>

#include "actors/nodes/server.hpp"
#include "core/errors.hpp"
#include "sql/nodes/detached_script.hpp"
#include "sql/nodes/replanning.hpp"
#include "sql/session/node_settings.hpp"
#include "sql/session/workspace.hpp"

namespace weir {
namespace {

using session::DetachedScript;
using session::Reply;

constexpr std::ptrdiff_t ended_scripts_kept = 100;

session::DetachedJob summary_of(const JobInfo& job) { return {job.id, job.name, job.status, job.start_time}; }

}  // namespace

struct Worker::Parts {
  explicit Parts(WorkerOptions given)
      : options{std::move(given)},
        server{{options.listen, options.certificates, options.threads},
               {std::bind_front(&Parts::build, this), std::bind_front(&Parts::answer, this),
                std::bind_front(&Parts::notify, this)}} {}

  void notify(const std::string& text) const {
    if (options.on_notice) options.on_notice(text);
  }

  // Its threads only serve what stays with a coordinator. The job's tasks run on the server's.
  std::shared_ptr<Session> make_session() const {
    auto session = std::make_shared<Session>(RuntimeOptions{.threads = 1});
    if (options.prepare) options.prepare(*session);
    return session;
  }

  Topology build(const Recipe& recipe) const {
    const std::shared_ptr<Session> session = make_session();
    if (recipe.factory == session::sql_factory) {
      return session::Workspace::of(*session).with_state(
          [&](const session::State& state) { return session::replan(state, recipe.argument); });
    }
    const auto factory = options.topologies.find(recipe.factory);
    if (factory == options.topologies.end()) {
      throw input_error("it knows no topology {}", quoted_excerpt(recipe.factory))
          .hint("the program that is the node must name it in `WorkerOptions::topologies`");
    }
    SessionListener nobody;
    for (const auto& [key, value] : recipe.settings) session->configure(key, value, nobody);
    return factory->second(*session, recipe.argument);
  }

  std::string answer(std::string_view request) {
    return session::encode(
        std::visit([this](auto&& content) { return reply_to(std::forward<decltype(content)>(content)); },
                   session::decode_request(request)));
  }

  Reply reply_to(session::Submission submission) {
    submission.state.surroundings.pinned_settings = {
        {session::NodeSettings::certificates_key, options.certificates},
        {session::NodeSettings::detach_key, "false"}};
    const auto script =
        std::make_shared<DetachedScript>(make_session(), submission, std::bind_front(&Parts::notify, this));
    script->await_start();
    add(script);
    script->await_early_failure();
    const std::vector<JobInfo> jobs = script->jobs();
    return jobs.empty() ? Reply{} : Reply{summary_of(jobs.front())};
  }

  Reply reply_to(session::ListJobs /*request*/) const {
    Reply reply;
    std::ranges::transform(jobs(), std::back_inserter(reply), summary_of);
    return reply;
  }

  Reply reply_to(const session::StopRequest& request) const {
    for (const auto& script : all_scripts()) {
      const std::vector<JobInfo> jobs = script->jobs();
      const auto job = std::ranges::find(jobs, request.id, &JobInfo::id);
      if (job == jobs.end()) continue;
      Reply reply{summary_of(*job)};
      reply.front().checkpoint_folder = script->stop(*job, request);
      return reply;
    }
    return {};
  }

  void add(std::shared_ptr<DetachedScript> script) {
    const std::scoped_lock lock{mutex};
    if (is_closing) throw environment_error("it is shutting down");
    std::ptrdiff_t surplus = std::ranges::count_if(scripts, &DetachedScript::has_ended) - ended_scripts_kept;
    std::erase_if(scripts, [&](const auto& listed) { return listed->has_ended() && surplus-- > 0; });
    scripts.push_back(std::move(script));
  }

  std::vector<std::shared_ptr<DetachedScript>> all_scripts() const {
    const std::scoped_lock lock{mutex};
    return scripts;
  }

  std::vector<JobInfo> jobs() const {
    std::vector<JobInfo> all;
    for (const auto& script : all_scripts()) std::ranges::move(script->jobs(), std::back_inserter(all));
    return all;
  }

  /// While the server still runs, since this node has a share in those jobs.
  void stop_scripts() {
    std::unique_lock lock{mutex};
    is_closing = true;
    const auto stopping = std::exchange(scripts, {});
    lock.unlock();
    for (const auto& script : stopping) script->stop();
  }

  WorkerOptions options;
  mutable std::mutex mutex;
  bool is_closing = false;
  std::vector<std::shared_ptr<DetachedScript>> scripts;
  nodes::Server server;
};

Worker::Worker(WorkerOptions options) : parts_{std::make_unique<Parts>(std::move(options))} {
  // So that a fault in `prepare` shows now, and not at the first job.
  parts_->make_session();
}

Worker::~Worker() { parts_->stop_scripts(); }

const std::string& Worker::address() const { return parts_->server.address(); }

std::vector<JobInfo> Worker::jobs() const { return parts_->jobs(); }

}  // namespace weir
