#include "actors/nodes/recruiter.hpp"

#include <algorithm>

#include "actors/nodes/protocol.hpp"
#include "core/errors.hpp"
#include "core/hash.hpp"
#include "core/random_tag.hpp"

namespace weir::nodes {
namespace {

/// Partitions of one number share a worker, so only shuffles cross the network. Jobs start at different
/// workers, or else all steps that have one partition would crowd on the first.
void place_tasks(actors::JobPlan& job, size_t workers, uint32_t first) {
  job.workers = workers;
  for (actors::TaskPlan& task : job.tasks) {
    const bool stays = actors::is_local(job.topology.nodes()[task.node]);
    task.site = stays ? actors::coordinator_site : 1 + ((size_t{first} + task.partition) % workers);
  }
}

class Recruiter {
public:
  Recruiter(actors::Network& network, actors::JobPlan& job)
      : job_{job}, deployment_{*job.options.deployment}, dialer_{network, deployment_.cluster} {}

  Recruits run() && {
    for (const std::string& address : deployment_.cluster.nodes) recruits_.members.push_back({address});
    do {
      attempt_ = random_tag();
      dial();
    } while (!assign() || !connect());
    return std::move(recruits_);
  }

private:
  // The leases of an earlier attempt run out while its lost nodes fail to answer.
  void dial() {
    std::vector<std::pair<std::string, std::future<network::ConnectionPtr>>> calls;
    for (const Member& member : std::exchange(recruits_, {}).members)
      calls.emplace_back(member.address, dialer_.dial(member.address));
    if (const auto& checkpoints = job_.options.checkpoints) {
      checkpoints::wait_out_leases(*checkpoints->folder, checkpoints->job);
      recruits_.mark = std::make_unique<checkpoints::LeaseMark>(checkpoints->folder, checkpoints->job,
                                                                attempt_, deployment_.cluster.timeout);
    }
    std::vector<Error> failures;
    for (auto& [address, call] : calls) {
      try {
        recruits_.members.push_back({address, call.get()});
      } catch (const Error& error) {
        if (!can_do_without(error)) throw;
        failures.push_back(error);
      }
    }
    if (recruits_.members.empty()) throw std::move(failures.front());
    for (const Error& failure : failures) tell_absence(failure.what());
  }

  bool assign() {
    place_tasks(job_, recruits_.members.size(), static_cast<uint32_t>(hash_bytes(attempt_)));
    const JobOptions& options = job_.options;
    Assign order{.attempt = attempt_,
                 .site = 0,
                 .timeout = deployment_.cluster.timeout,
                 .recipe = deployment_.recipe,
                 .outline = outline_of(job_.topology),
                 .max_rows = options.max_rows,
                 .memory_limit = options.memory_limit};
    if (options.checkpoints)
      order.checkpoints = {options.checkpoints->folder->address(), options.checkpoints->job};
    for (const Member& member : recruits_.members) order.addresses.push_back(member.address);
    for (const actors::TaskPlan& task : job_.tasks) order.sites.push_back(task.site);
    for (const Member& member : recruits_.members) {
      ++order.site;
      member.connection->send(encode(order));
    }
    return answers<Accepted>().has_value();
  }

  /// If some workers cannot reach each other, this leaves out the one that is most cut off, and is false.
  bool connect() {
    std::vector<Member>& members = recruits_.members;
    for (const Member& member : members) member.connection->send(encode(Connect{}));
    const std::optional<std::vector<Connected>> outcomes = answers<Connected>();
    if (!outcomes) return false;
    std::vector<int> broken_links(members.size());
    for (size_t index = 0; index < members.size(); ++index) {
      for (const Unreachable& other : (*outcomes)[index].unreachable) {
        if (!can_do_without(other.reason)) throw at_node(members[index].address, other.reason);
        ++broken_links[index];
        ++broken_links.at(other.site - 1);
      }
    }
    const auto worst = std::ranges::max_element(broken_links);
    if (*worst == 0) return true;
    const auto outcast = members.begin() + (worst - broken_links.begin());
    tell_absence(fmt::format("node {} is cut off from other nodes", outcast->address));
    members.erase(outcast);
    return false;
  }

  /// One from each worker. If one is lost first, this leaves it out, and gives none.
  template <class Answer>
  std::optional<std::vector<Answer>> answers() {
    std::vector<Member>& members = recruits_.members;
    std::vector<Answer> all;
    all.reserve(members.size());
    for (auto member = members.begin(); member != members.end(); ++member) {
      try {
        all.push_back(receive<Answer>(*member->connection));
      } catch (const Error& error) {
        if (members.size() == 1 || !can_do_without(error)) throw at_node(member->address, error);
        tell_absence(at_node(member->address, error).what());
        members.erase(member);
        return std::nullopt;
      }
    }
    return all;
  }

  bool can_do_without(const Error& failure) const {
    return job_.options.checkpoints && failure.cause() == Error::Cause::environment;
  }

  void tell_absence(std::string_view reason) const {
    if (job_.options.on_notice) job_.options.on_notice(fmt::format("{}; going on without it", reason));
  }

  actors::JobPlan& job_;
  const Deployment& deployment_;
  Dialer dialer_;
  std::string attempt_;
  Recruits recruits_;
};

}  // namespace

Recruits recruit(actors::Network& network, actors::JobPlan& job) { return Recruiter{network, job}.run(); }

}  // namespace weir::nodes
