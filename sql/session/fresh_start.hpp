#pragma once

#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <utility>

namespace weir::session {

/// A session's wish to start over rather than resume. Any thread may call it.
class FreshStart {
public:
  void request() {
    const std::scoped_lock lock{mutex_};
    started_.emplace();
  }

  /// Whether a script is to start over. That fulfils the wish.
  bool take_for_script() {
    const std::scoped_lock lock{mutex_};
    return std::exchange(started_, std::nullopt).has_value();
  }

  /// Whether a job outside a script is to start over. Each does once, and later resumes what it has stored.
  bool take_for_job(const std::string& identity) {
    const std::scoped_lock lock{mutex_};
    return started_ && started_->insert(identity).second;
  }

private:
  std::mutex mutex_;
  /// Set while the wish lasts.
  std::optional<std::set<std::string>> started_;
};

}  // namespace weir::session
