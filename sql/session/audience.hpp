#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "core/errors.hpp"
#include "weir/session.hpp"

namespace weir::session {

/// A listener, with which jobs that run side by side take turns.
class Audience {
public:
  /// The thread that is calling the listener, if any is.
  using Speaker = std::atomic<std::thread::id>;

  explicit Audience(std::shared_ptr<SessionListener> listener) : listener_{std::move(listener)} {}

  template <class Event, class... Arguments>
  void tell(Event event, const Arguments&... arguments) {
    const std::scoped_lock lock{mutex_};
    const Turn turn{*speaker_};
    try {
      std::invoke(event, *listener_, arguments...);
    } catch (...) {
      throw current_error();
    }
  }
  void notify(const std::string& text) { tell(&SessionListener::on_notice, printable(text)); }

  /// It outlives the listener, which an ended job does not keep.
  std::shared_ptr<const Speaker> speaker() const { return speaker_; }

private:
  class Turn {
  public:
    explicit Turn(Speaker& speaker)
        : speaker_{speaker}, before_{speaker.exchange(std::this_thread::get_id())} {}
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    Turn(Turn&&) = delete;
    Turn& operator=(Turn&&) = delete;
    ~Turn() { speaker_ = before_; }

  private:
    Speaker& speaker_;
    std::thread::id before_;
  };

  std::shared_ptr<SessionListener> listener_;
  /// A listener may call the session, which may have something to tell it.
  std::recursive_mutex mutex_;
  std::shared_ptr<Speaker> speaker_ = std::make_shared<Speaker>();
};

}  // namespace weir::session
