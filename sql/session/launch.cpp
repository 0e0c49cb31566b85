#include "sql/session/launch.hpp"

#include <algorithm>
#include <mutex>

#include "checkpoints/folder.hpp"
#include "core/errors.hpp"
#include "sql/nodes/state_image.hpp"
#include "sql/session/workspace.hpp"

namespace weir::session {
namespace {

std::string describe(const JobReport::Dropped& dropped) {
  const std::string start = fmt::format("{} dropped {}", dropped.node, dropped.rows);
  const std::string_view rows = dropped.rows == 1 ? "row" : "rows";
  switch (dropped.reason) {
    case DropReason::late:
      return fmt::format("{} late {}; a longer watermark delay would keep more", start, rows);
    case DropReason::unreadable: return fmt::format("{} unreadable {}", start, rows);
    default: return fmt::format("{} {} with NULL in a NOT NULL column", start, rows);
  }
}

/// Where a job keeps its checkpoints.
struct Store {
  std::string folder;
  std::shared_ptr<ScriptProgress> progress;
  ScriptProgress::Step step;
  /// Whether no other job has a place in the folder.
  bool is_own = false;

  void finish() const {
    if (is_own) {
      step.checkpoints.folder->clear();
    } else {
      progress->finish(step);
    }
  }
};

std::optional<Store> open_store(const Launch& launch, FreshStart& fresh_start) {
  const std::optional<std::string>& folder = launch.configuration.checkpoint_folder();
  const Topology& topology = launch.job.topology;
  if (!folder || launch.job.analysis) return std::nullopt;
  const Options& settings = launch.configuration.given();
  if (launch.progress)
    return Store{*folder, launch.progress, launch.progress->next(topology, locate(*folder, settings))};
  // A query that resumed would not repeat the rows that an earlier listener was told.
  if (launch.job.result) return std::nullopt;

  const std::string own = own_folder(topology, *folder);
  const auto progress = std::make_shared<ScriptProgress>(fresh_start.take_for_job(own));
  return Store{own, progress, progress->next(topology, locate(own, settings)), true};
}

std::optional<Deployment> deployment_of(const Launch& launch) {
  const std::optional<Cluster>& cluster = launch.configuration.cluster();
  if (!cluster) return std::nullopt;
  if (!launch.job.recipe) {
    throw input_error("a job that is built in C++ needs a recipe to run on nodes")
        .hint("start it with the name that the nodes have in `WorkerOptions::topologies`");
  }
  Deployment deployment{*cluster, *launch.job.recipe};
  deployment.recipe.settings.merge(portable_settings(launch.configuration));
  return deployment;
}

std::function<Job()> spawner(Runtime& runtime, Topology topology, JobOptions options) {
  return [&runtime, topology = std::move(topology), options = std::move(options)] {
    return runtime.spawn(topology, options);
  };
}

/// A job's first notice is that it resumes, and only then is it known that the earlier plan fits.
JobOptions on_first_version(JobOptions options) {
  options.on_notice = [notify = options.on_notice,
                       once = std::make_shared<std::once_flag>()](const std::string& text) {
    notify(text);
    std::call_once(*once, notify,
                   "the checkpoint fits only the plan of version 1, which has known faults; "
                   "see \"Upgrading\" in docs/checkpoints.md");
  };
  return options;
}

}  // namespace

bool ends_by_itself(const Topology& topology) {
  return std::ranges::all_of(topology.nodes(), [](const Node& node) {
    const auto* reader = std::get_if<SourceNode>(&node.task);
    return reader == nullptr || reader->source.bounded;
  });
}

std::shared_ptr<SupervisedJob> start_job(Launch launch, Workspace& workspace) {
  const std::optional<Store> store = open_store(launch, workspace.fresh_start());
  if (store && store->step.is_finished) return nullptr;

  const Configuration& configuration = launch.configuration;
  const std::shared_ptr<Audience> audience = launch.audience;
  const bool is_query = launch.job.result.has_value();
  SupervisedJob::Order order{.name = configuration.job_name().value_or(launch.job.name),
                             .bounded = ends_by_itself(launch.job.topology),
                             .audience = audience,
                             .on_failure = std::move(launch.on_failure),
                             .on_stop_request = std::move(launch.on_stop_request)};
  JobOptions options = configuration.job_options();
  options.deployment = deployment_of(launch);
  options.on_notice = [&listener = *audience](const std::string& text) { listener.notify(text); };
  if (store) {
    order.checkpoint_folder = store->folder;
    options.checkpoints = store->step.checkpoints;
    options.checkpoints->resumable = !configuration.settings().batch_mode;
    // A query that restarted would give the listener some changes twice.
    if (!is_query) order.restarts = configuration.restart_strategy();
  }

  Runtime& runtime = workspace.jobs().runtime();
  order.spawn = spawner(runtime, std::move(launch.job.topology), options);
  if (launch.job.first_version)
    order.spawn_instead = spawner(runtime, std::move(*launch.job.first_version), on_first_version(options));
  order.on_end = [audience, is_query, store](const JobReport& report) {
    if (is_query) audience->tell(&SessionListener::on_result_end);
    for (const JobReport::Dropped& dropped : report.dropped) audience->notify(describe(dropped));
    if (store && !report.stopped) store->finish();
  };
  if (is_query) {
    launch.job.result->bounded = order.bounded;
    launch.job.result->display = configuration.result_display();
    audience->tell(&SessionListener::on_result, *launch.job.result);
  }
  return workspace.jobs().start(std::move(order));
}

}  // namespace weir::session
