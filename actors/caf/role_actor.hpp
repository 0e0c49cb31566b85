#pragma once

#include <algorithm>
#include <memory>
#include <optional>

#include "actors/caf/compatibility.hpp"
#include "actors/caf/scheduler.hpp"
#include "actors/job_plan.hpp"
#include "actors/role.hpp"
#include "core/errors.hpp"

namespace weir::actors {

/// A typed actor that plays a `Role`: it hands over each of `Messages`, keeps the role's deadline, and
/// lets no exception reach CAF, which would print it.
template <class Played, class... Messages>
class RoleActor final : public ActorOf<Messages...>::base, public Partitioned {
public:
  using Handle = ActorOf<Messages...>;

  RoleActor(caf::actor_config& config, std::unique_ptr<Played> role, const JobPlan* job, Partitioned home)
      : Handle::base{config},
        Partitioned{home},
        role_{std::move(role)},
        clock_{job->clock},
        seat_{job->threads_at_work->add_seat()} {}

protected:
  Handle::behavior_type make_behavior() override { return {handler<Messages>()...}; }

private:
  /// Far deadlines are approached in steps, so that no delay overflows.
  static constexpr Millis longest_sleep = 3'600'000;

  template <class Message>
  auto handler() {
    return [this](Local<Message>& local) {
      const ThreadsAtWork::Turn turn{seat_};
      guarded([&] { role_->receive(std::move(local.message)); });
      proceed();
    };
  }

  void on_alarm(Millis deadline) {
    const ThreadsAtWork::Turn turn{seat_};
    if (alarm_ == deadline) alarm_.reset();
    proceed();
  }

  void proceed() {
    guarded([this] {
      role_->work();
      set_alarm(role_->deadline());
    });
    if (!role_->done()) return;
    role_.reset();
    this->quit();
  }

  template <class Step>
  void guarded(Step step) {
    try {
      if (!role_->done()) step();
    } catch (...) {
      role_->fail(current_error());
    }
  }

  /// An alarm cannot be taken back, so one that is early enough is left to ring.
  void set_alarm(std::optional<Millis> deadline) {
    if (!deadline || (alarm_ && *alarm_ <= *deadline)) return;
    alarm_ = deadline;
    const Millis now = clock_->now();
    remind(*this, std::clamp(*deadline, now, now + longest_sleep) - now,
           [this, due = *deadline] { on_alarm(due); });
  }

  std::unique_ptr<Played> role_;
  std::shared_ptr<const Clock> clock_;
  ThreadsAtWork::Seat seat_;
  std::optional<Millis> alarm_;
};

}  // namespace weir::actors
