#include "actors/nodes/crew.hpp"

#include "core/errors.hpp"

namespace weir::nodes {
namespace {

StartFrom start_from(actors::TaskId task, const actors::Start& start) {
  StartFrom message{.task = task};
  if (start.checkpoint) message.checkpoint = start.checkpoint->manifest().number;
  if (!start.record) return message;
  checkpoints::NodeRecord record = *start.record;
  record.splits.clear();
  record.prepared.clear();
  message.record = std::make_shared<const checkpoints::NodeRecord>(std::move(record));
  return message;
}

std::optional<actors::TaskId> sender_of(const actors::Report& report) {
  return std::visit(
      [](const auto& content) -> std::optional<actors::TaskId> {
        if constexpr (requires { content.task; }) return content.task;
        return std::nullopt;
      },
      report);
}

}  // namespace

Crew::Crew(Recruits recruits, const actors::JobPlan& job)
    : mesh_{job}, members_{std::move(recruits.members)}, meter_{job.meter}, mark_{std::move(recruits.mark)} {
  for (Site site = 1; site <= members_.size(); ++site) mesh_.add(site, members_[site - 1].connection);
  for (actors::TaskId task = 0; task < job.tasks.size(); ++task)
    living_tasks_[job.tasks[task].site].insert(task);
}

void Crew::send(Site site, actors::Envelope envelope) const {
  if (const auto* order = std::get_if<actors::ToTask>(&envelope)) {
    if (const auto* start = std::get_if<actors::Start>(&order->instruction))
      return mesh_.send(site, start_from(order->task, *start));
  }
  mesh_.send(site, std::move(envelope));
}

void Crew::listen(const std::shared_ptr<actors::Post>& post) {
  for (Site site = 1; site <= members_.size(); ++site) {
    members_[site - 1].connection->route({[crew = shared_from_this(), site, post](std::string_view bytes) {
                                            crew->hear(site, decode(bytes), *post);
                                          },
                                          [crew = shared_from_this(), site, post](const Error& reason) {
                                            crew->on_loss(site, reason, *post);
                                          }});
  }
}

void Crew::dismiss() {
  mesh_.close();
  const std::scoped_lock lock{mutex_};
  mark_.reset();
}

void Crew::hear(Site site, Message message, actors::Post& post) {
  if (auto* readings = std::get_if<Readings>(&message)) {
    const std::scoped_lock lock{mutex_};
    for (auto& [task, metrics] : readings->tasks) {
      if (living_tasks_[site].contains(task)) meter_->task(task).replace(std::move(metrics));
    }
    return;
  }
  auto* envelope = std::get_if<actors::Envelope>(&message);
  if (envelope == nullptr) throw unexpected_message();
  if (auto* report = std::get_if<actors::Report>(envelope)) return hear(site, std::move(*report), post);
  mesh_.deliver(std::move(*envelope), post);
}

void Crew::hear(Site site, actors::Report report, actors::Post& post) {
  if (const std::optional<actors::TaskId> sender = sender_of(report)) {
    const std::scoped_lock lock{mutex_};
    // An `Ended` that waited for other workers may come after the task's `Gone`.
    if (!living_tasks_[site].contains(*sender)) return;
    if (std::holds_alternative<actors::Gone>(report)) living_tasks_[site].erase(*sender);
  }
  if (auto* failed = std::get_if<actors::Failed>(&report))
    failed->error = at_node(members_[site - 1].address, std::move(failed->error));
  post.report(std::move(report));
}

void Crew::on_loss(Site site, const Error& reason, actors::Post& post) {
  const std::scoped_lock lock{mutex_};
  const std::set<actors::TaskId> tasks = std::exchange(living_tasks_[site], {});
  if (tasks.empty()) return;
  if (mark_) mark_->keep();
  post.report(
      actors::Failed{environment_error("lost node {}: {}", members_[site - 1].address, reason.what())});
  for (const actors::TaskId task : tasks) post.report(actors::Gone{task, meter_->task(task).read()});
}

}  // namespace weir::nodes
