#include "actors/nodes/share.hpp"

#include <set>

#include "actors/memory.hpp"
#include "checkpoints/lease_mark.hpp"
#include "clients/files/spool.hpp"
#include "core/errors.hpp"
#include "weir/dead_letter.hpp"

namespace weir::nodes {
namespace {

using actors::coordinator_site;
using actors::TaskId;

constexpr Millis readings_interval = 250;

CheckpointOptions visit_checkpoints(const Assign& order, const Options& settings) {
  const auto& [address, job] = *order.checkpoints;
  auto folder =
      std::make_shared<const CheckpointFolder>(locate(address, settings), CheckpointFolder::Guest{});
  if (!checkpoints::has_lease_mark(*folder, job, order.attempt, order.timeout)) {
    throw input_error("it does not see the checkpoint folder `{}`", address)
        .hint("put the checkpoints on storage that the nodes and the client share");
  }
  return {std::move(folder), job};
}

// A lease that is lost never comes back, so this is no error of the environment, which a sink would wait out.
void await_lease(const network::ConnectionPtr& coordinator) {
  try {
    coordinator->await_lease();
  } catch (const Error& reason) {
    throw input_error("lost the coordinator: {}", reason.what());
  }
}

actors::JobPlan plan_share(const Assign& order, Topology topology, const network::ConnectionPtr& coordinator,
                           int threads) {
  require_same(order.outline, outline_of(topology));
  std::vector<actors::TaskPlan> tasks = actors::plan_tasks(topology);
  if (order.sites.size() != tasks.size() || order.addresses.empty() || order.max_rows == 0)
    throw unexpected_message();
  for (TaskId task = 0; task < tasks.size(); ++task) tasks[task].site = order.sites[task];

  JobOptions options{.max_rows = order.max_rows, .memory_limit = order.memory_limit};
  if (!options.memory_limit) options.memory_limit = actors::default_memory_limit();
  Options settings;
  for (const auto& [key, value] : order.recipe.settings) settings.set({key, value});
  if (order.checkpoints) options.checkpoints = visit_checkpoints(order, settings);
  if (const Option* path = settings.find(dead_letter_setting))
    options.dead_letters = open_dead_letter_box(path->value, settings);
  return {.topology = std::move(topology),
          .tasks = std::move(tasks),
          .options = std::move(options),
          .clock = system_clock(),
          .threads = threads,
          .here = order.site,
          .workers = order.addresses.size(),
          .await_lease = std::bind_front(await_lease, coordinator)};
}

/// The sites after this one that its tasks have channels with.
std::set<Site> later_neighbours(const actors::JobPlan& job) {
  std::set<Site> sites;
  for (const actors::TaskPlan& receiver : job.tasks) {
    for (const actors::InputChannel& input : receiver.inputs) {
      const auto [first, second] = std::minmax(receiver.site, job.tasks[input.sender.task].site);
      if (first == job.here && second != job.here) sites.insert(second);
    }
  }
  return sites;
}

actors::Envelope envelope_in(Message message) {
  if (auto* envelope = std::get_if<actors::Envelope>(&message)) return std::move(*envelope);
  throw unexpected_message();
}

}  // namespace

Share::Share(Assign order, Topology topology, network::ConnectionPtr coordinator, Workshop workshop)
    : order_{std::move(order)},
      workshop_{std::move(workshop)},
      coordinator_{std::move(coordinator)},
      job_{std::make_shared<const actors::JobPlan>(
          plan_share(order_, std::move(topology), coordinator_, workshop_.threads))} {
  for (TaskId task = 0; task < job_->tasks.size(); ++task) {
    if (job_->tasks[task].site == job_->here) tasks_.push_back(task);
  }
  mesh_.add(coordinator_site, coordinator_);
}

void Share::run() {
  {
    const std::scoped_lock lock{mutex_};
    post_ = workshop_.system.spawn(job_, nullptr, std::bind_front(&Share::send, shared_from_this()));
  }
  try {
    coordinator_->send(encode(Accepted{}));
    receive<Connect>(*coordinator_);
    coordinator_->send(encode(connect()));
    follow_coordinator();
  } catch (...) {
    // The coordinator has hung up or is lost, so there is nobody to tell.
    shut_down();
  }
}

void Share::add_peer(Site site, const network::ConnectionPtr& connection) {
  std::unique_lock lock{mutex_};
  if (!post_) return;
  const std::shared_ptr<actors::Post> post = post_;
  const std::string address = order_.addresses.at(site - 1);
  mesh_.add(site, connection);
  lock.unlock();
  connection->route(
      {[this, post](std::string_view bytes) { mesh_.deliver(envelope_in(decode(bytes)), *post); },
       [post, address](const Error& reason) {
         post->report(actors::Failed{environment_error("lost node {}: {}", address, reason.what())});
       }});
}

Connected Share::connect() {
  const Dialer dialer{workshop_.network, network::PeerOptions{workshop_.credentials, order_.timeout}};
  std::map<Site, std::future<network::ConnectionPtr>> calls;
  for (const Site site : later_neighbours(*job_)) calls[site] = dialer.dial(order_.addresses.at(site - 1));
  Connected outcome;
  for (auto& [site, call] : calls) {
    try {
      const network::ConnectionPtr connection = call.get();
      connection->send(encode(Join{order_.attempt, order_.site, site}));
      receive<Accepted>(*connection);
      add_peer(site, connection);
    } catch (const Error& error) {
      outcome.unreachable.push_back({site, error});
    }
  }
  return outcome;
}

// On a thread of its own, unlike what comes from other workers, since a `StartFrom` waits for storage.
void Share::follow_coordinator() {
  for (Millis next_readings = 0;;) {
    if (std::optional<std::string> bytes = coordinator_->receive_within(readings_interval)) {
      try {
        obey(decode(*bytes));
      } catch (...) {
        report(actors::Failed{current_error()});
      }
    }
    const Millis now = job_->clock->now();
    if (now < next_readings) continue;
    send_readings();
    next_readings = now + readings_interval;
  }
}

void Share::obey(Message message) {
  if (const auto* start = std::get_if<StartFrom>(&message))
    return mesh_.deliver(actors::ToTask{start->task, open(*start)}, *post_);
  resumed_.reset();
  mesh_.deliver(envelope_in(std::move(message)), *post_);
}

// The coordinator has checked every byte of the file, and each block is checked again as it is read.
actors::Start Share::open(const StartFrom& start) {
  if (!start.checkpoint) return {start.record};
  if (!resumed_) {
    const CheckpointOptions& options = job_->options.checkpoints.value();
    const std::string path = options.folder->path_of({options.job, *start.checkpoint});
    resumed_ = std::make_shared<const checkpoints::Checkpoint>(open_local_copy(options.folder->files(), path),
                                                               checkpoints::Manifest{*start.checkpoint});
  }
  return {start.record, resumed_};
}

void Share::send_readings() {
  Readings readings;
  for (const TaskId task : tasks_) readings.tasks[task] = job_->meter->task(task).read();
  mesh_.send(coordinator_site, std::move(readings));
}

void Share::shut_down() {
  mesh_.close();
  for (const TaskId task : tasks_) post_->instruct(task, actors::Shutdown{});
  std::unique_lock lock{mutex_};
  task_gone_.wait(lock, [this] { return tasks_gone_ == tasks_.size(); });
  post_.reset();
  mesh_.close();
}

void Share::send(Site site, actors::Envelope envelope) {
  if (auto* news = std::get_if<actors::Report>(&envelope)) return report(std::move(*news));
  mesh_.send(site, std::move(envelope));
}

// The coordinator takes `Ended` to mean that the task's receivers have its `End`.
void Share::report(actors::Report report) {
  if (const auto* alarm = std::get_if<actors::OverMemoryLimit>(&report);
      alarm && !has_its_part_of(alarm->limit))
    return;
  if (std::holds_alternative<actors::Ended>(report))
    return mesh_.send_last(coordinator_site, actors::Envelope{std::move(report)});
  const bool is_gone = std::holds_alternative<actors::Gone>(report);
  mesh_.send(coordinator_site, actors::Envelope{std::move(report)});
  if (!is_gone) return;
  const std::scoped_lock lock{mutex_};
  ++tasks_gone_;
  task_gone_.notify_all();
}

// The limit is on the whole process, and a small job must not fail for a large one beside it. State is not
// all the memory that a job takes, hence the margin.
bool Share::has_its_part_of(uint64_t memory_limit) const {
  constexpr uint64_t margin = 4;
  uint64_t state_bytes = 0;
  for (const TaskId task : tasks_) state_bytes += job_->meter->task(task).read().state_bytes;
  return state_bytes * margin * workshop_.count_shares() >= memory_limit;
}

}  // namespace weir::nodes
