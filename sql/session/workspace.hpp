#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "core/errors.hpp"
#include "sql/catalog/catalog_folder.hpp"
#include "sql/session/fresh_start.hpp"
#include "sql/session/job_list.hpp"
#include "sql/session/state.hpp"
#include "sql/session/state_mutex.hpp"

namespace weir::session {

class ScriptRunner;

/// All that a session holds. Any thread may call it.
class Workspace {
public:
  explicit Workspace(RuntimeOptions options);
  static Workspace& of(Session& session) { return *session.workspace_; }

  /// Calls `use` with the state, which no other thread sees meanwhile. It may run users' code, so whatever it
  /// throws becomes an `Error`.
  template <class Use>
  auto with_state(Use use) {
    const std::scoped_lock lock{state_mutex_};
    try {
      return use(state_);
    } catch (...) {
      throw current_error();
    }
  }
  /// Returns notices.
  std::vector<std::string> keep_catalog_in(std::string_view folder);
  /// Like `with_state`, for a statement: it sees what the catalog's folder holds now, and its changes are
  /// kept there. It may be called twice, as `CatalogFolder::keep` says.
  void change_state(const std::function<void(State&)>& statement, Audience& audience);

  JobList& jobs() { return jobs_; }

  /// Passes notices on to whoever has been named in `on_notice`, and drops all else.
  const std::shared_ptr<Audience>& notices() const { return notices_; }
  void on_notice(const std::function<void(const std::string&)>& hear);

  void discard_checkpoints() { fresh_start_.request(); }
  FreshStart& fresh_start() { return fresh_start_; }

  /// `stop_scripts` reaches a script from `enter` to `leave`.
  void enter(ScriptRunner& script);
  void leave(ScriptRunner& script);
  void stop_scripts();

private:
  class NoticeRelay;

  StateMutex state_mutex_;
  State state_;
  std::optional<catalog::CatalogFolder> catalog_folder_;
  FreshStart fresh_start_;

  std::shared_ptr<NoticeRelay> relay_;
  std::shared_ptr<Audience> notices_;

  std::mutex scripts_mutex_;
  std::vector<ScriptRunner*> scripts_;
  /// Whether a stop came while no script ran.
  bool stop_pending_ = false;

  JobList jobs_;
};

}  // namespace weir::session
