#pragma once

#include <memory>
#include <mutex>
#include <set>

#include "actors/nodes/mesh.hpp"
#include "actors/nodes/recruiter.hpp"

namespace weir::nodes {

/// The workers of one attempt at a job, as its coordinator's process sees them. To the coordinator, a worker
/// that is lost looks like tasks that have failed and gone.
class Crew : public std::enable_shared_from_this<Crew> {
public:
  Crew(Recruits recruits, const actors::JobPlan& job);

  void send(Site site, actors::Envelope envelope) const;
  /// Passes what the workers say to `post`. The coordinator must have been sent its `Start`.
  void listen(const std::shared_ptr<actors::Post>& post);
  /// Hangs up, once every task has gone.
  void dismiss();

private:
  void hear(Site site, Message message, actors::Post& post);
  void hear(Site site, actors::Report report, actors::Post& post);
  void on_loss(Site site, const Error& reason, actors::Post& post);

  Mesh mesh_;
  std::vector<Member> members_;
  std::shared_ptr<actors::JobMeter> meter_;

  std::mutex mutex_;
  /// By site.
  std::map<Site, std::set<actors::TaskId>> living_tasks_;
  std::unique_ptr<checkpoints::LeaseMark> mark_;
};

}  // namespace weir::nodes
