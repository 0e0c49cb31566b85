#include "actors/nodes/mesh.hpp"

namespace weir::nodes {

Mesh::Mesh(const actors::JobPlan& job) {
  for (actors::TaskId task = 0; task < job.tasks.size(); ++task) {
    const actors::TaskPlan& plan = job.tasks[task];
    if (plan.site == job.here) tasks_[task] = {plan.inputs.size(), actors::count_output_slots(plan)};
  }
}

void Mesh::add(Site site, network::ConnectionPtr connection) {
  const std::scoped_lock lock{mutex_};
  connections_[site] = std::move(connection);
}

void Mesh::close() {
  const std::scoped_lock lock{mutex_};
  for (const auto& [site, connection] : std::exchange(connections_, {})) connection->close();
}

void Mesh::send(Site site, const Message& message) const {
  if (const network::ConnectionPtr connection = connection_to(site)) connection->send(encode(message));
}

// Each connection holds on to `pending` until its peer has answered, and the last to let go sends.
void Mesh::send_last(Site site, const Message& message) const {
  const network::ConnectionPtr receiver = connection_to(site);
  if (!receiver) return;
  const std::shared_ptr<void> pending{nullptr,
                                      [receiver, bytes = encode(message)](void*) { receiver->send(bytes); }};
  const std::scoped_lock lock{mutex_};
  for (const auto& [other, connection] : connections_) {
    if (other != site) connection->after_delivery([pending] {});
  }
}

void Mesh::deliver(actors::Envelope envelope, actors::Post& post) const {
  if (auto* down = std::get_if<actors::Down>(&envelope)) {
    if (down->to.slot >= slots_of(down->to.task).inputs) throw unexpected_message();
    post.send_down(down->to, std::move(down->element));
  } else if (const auto* up = std::get_if<actors::Up>(&envelope)) {
    if (up->to.slot >= slots_of(up->to.task).outputs) throw unexpected_message();
    post.send_up(up->to, up->feedback);
  } else if (auto* order = std::get_if<actors::ToTask>(&envelope);
             order != nullptr && tasks_.contains(order->task)) {
    post.instruct(order->task, std::move(order->instruction));
  } else {
    throw unexpected_message();
  }
}

network::ConnectionPtr Mesh::connection_to(Site site) const {
  const std::scoped_lock lock{mutex_};
  const auto found = connections_.find(site);
  return found == connections_.end() ? nullptr : found->second;
}

const Mesh::Slots& Mesh::slots_of(actors::TaskId task) const {
  const auto found = tasks_.find(task);
  if (found == tasks_.end()) throw unexpected_message();
  return found->second;
}

}  // namespace weir::nodes
