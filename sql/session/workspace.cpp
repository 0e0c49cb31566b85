#include "sql/session/workspace.hpp"

#include "actors/required_clock.hpp"
#include "sql/session/script_runner.hpp"

namespace weir::session {

class Workspace::NoticeRelay final : public SessionListener {
public:
  using Hear = std::function<void(const std::string&)>;

  void redirect(const Hear& hear) { hear_ = hear; }

  void on_notice(const std::string& text) override {
    // A copy, because the call may replace it.
    if (const Hear hear = hear_) hear(text);
  }

private:
  Hear hear_;
};

Workspace::Workspace(RuntimeOptions options)
    : state_{actors::required(options.clock)},
      relay_{std::make_shared<NoticeRelay>()},
      notices_{std::make_shared<Audience>(relay_)},
      jobs_{std::move(options)} {}

std::vector<std::string> Workspace::keep_catalog_in(std::string_view folder) {
  catalog::CatalogFolder opened{folder};
  catalog::Catalog stored;
  opened.refresh(stored);
  const std::scoped_lock lock{state_mutex_};
  state_.catalog.replace_permanent(std::move(stored));
  return catalog_folder_.emplace(std::move(opened)).take_notices();
}

void Workspace::change_state(const std::function<void(State&)>& statement, Audience& audience) {
  std::unique_lock lock{state_mutex_};
  if (!catalog_folder_) return statement(state_);
  std::exception_ptr failure;
  try {
    catalog_folder_->keep(state_.catalog, [&] { statement(state_); });
  } catch (...) {
    failure = std::current_exception();
  }
  // A file that was left out may be why the statement failed. The audience may call the session.
  const std::vector<std::string> notices = catalog_folder_->take_notices();
  lock.unlock();
  for (const std::string& notice : notices) audience.notify(notice);
  if (failure) std::rethrow_exception(failure);
}

void Workspace::on_notice(const std::function<void(const std::string&)>& hear) {
  notices_->tell([&](SessionListener& /*relay*/) { relay_->redirect(hear); });
}

void Workspace::enter(ScriptRunner& script) {
  const std::scoped_lock lock{scripts_mutex_};
  scripts_.push_back(&script);
  if (std::exchange(stop_pending_, false) && script.mode() == ScriptRunner::Mode::run) script.stop();
}

void Workspace::leave(ScriptRunner& script) {
  const std::scoped_lock lock{scripts_mutex_};
  std::erase(scripts_, &script);
}

void Workspace::stop_scripts() {
  const std::scoped_lock lock{scripts_mutex_};
  stop_pending_ = scripts_.empty();
  for (ScriptRunner* script : scripts_) script->stop();
}

}  // namespace weir::session
