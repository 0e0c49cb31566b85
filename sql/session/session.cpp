#include "weir/session.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include "core/errors.hpp"
#include "sql/session/check.hpp"
#include "sql/session/script_runner.hpp"
#include "weir/format.hpp"
#include "weir/user_function.hpp"

namespace weir {
namespace {

using session::Audience;
using session::ScriptRunner;
using session::share;
using session::State;
using session::unnamed_script;
using session::Workspace;

/// For a listener that its caller keeps alive.
std::shared_ptr<Audience> borrowed(SessionListener& listener) {
  return std::make_shared<Audience>(
      std::shared_ptr<SessionListener>{&listener, [](const SessionListener*) {}});
}

}  // namespace

Session::Session(RuntimeOptions options) : workspace_{std::make_unique<Workspace>(std::move(options))} {}

// From a job's callback there is no waiting for the job, so another thread sees the session out.
Session::~Session() {
  const bool in_callback =
      std::ranges::any_of(workspace_->jobs().all(), &session::SupervisedJob::waits_for_this_thread);
  auto close = [workspace = std::move(workspace_)] { workspace->jobs().stop_all(); };
  if (in_callback) {
    std::thread{std::move(close)}.detach();
  } else {
    close();
  }
}

void Session::add_connector(Connector connector) {
  workspace_->with_state([&](State& state) {
    Connector& slot = state.connectors[connector.name];
    slot = std::move(connector);
  });
}

// Plans and jobs may share the registry, so it is replaced and not changed.
void Session::add_format(Format format) {
  workspace_->with_state([&](State& state) {
    auto formats = std::make_shared<FormatRegistry>(*state.formats);
    formats->add(std::move(format));
    state.formats = std::move(formats);
  });
}

void Session::add_function(UserFunction function) {
  workspace_->with_state([&](State& state) { state.functions.provide(std::move(function)); });
}

void Session::configure(std::string key, std::string value, SessionListener& listener) {
  const auto notice = workspace_->with_state(
      [&](State& state) { return state.configuration.set_initial({std::move(key), std::move(value)}); });
  if (notice) borrowed(listener)->notify(*notice);
}

void Session::keep_catalog_in(std::string_view folder, SessionListener& listener) {
  for (const std::string& notice : workspace_->keep_catalog_in(folder)) borrowed(listener)->notify(notice);
}

void Session::discard_checkpoints() { workspace_->discard_checkpoints(); }

void Session::run(Script script, SessionListener& listener) {
  ScriptRunner{*workspace_, ScriptRunner::Mode::run, borrowed(listener)}.run(share(std::move(script)));
}

void Session::execute(Script script, SessionListener& listener) {
  ScriptRunner{*workspace_, ScriptRunner::Mode::execute, borrowed(listener)}.run(share(std::move(script)));
}

void Session::execute(std::string sql) {
  ScriptRunner{*workspace_, ScriptRunner::Mode::execute, workspace_->notices()}.run(
      share(unnamed_script(std::move(sql))));
}

Job Session::start(Script script, std::shared_ptr<SessionListener> listener) {
  const auto audience = listener ? std::make_shared<Audience>(std::move(listener)) : workspace_->notices();
  return ScriptRunner{*workspace_, ScriptRunner::Mode::execute, workspace_->notices()}.start(
      share(std::move(script)), {audience});
}

Job Session::start(std::string sql) { return start(unnamed_script(std::move(sql)), nullptr); }

std::vector<JobInfo> Session::jobs() const { return workspace_->jobs().describe(); }

void Session::on_notice(const std::function<void(const std::string&)>& hear) { workspace_->on_notice(hear); }

std::vector<Error> Session::check(Script script, SessionListener& listener) const {
  try {
    return session::check_script(workspace_->with_state([](const State& state) { return state; }),
                                 share(std::move(script)), listener);
  } catch (...) {
    return {current_error()};
  }
}

void Session::stop() { workspace_->stop_scripts(); }

void Session::checkpoint() {
  for (const auto& job : workspace_->jobs().all()) job->checkpoint();
}

}  // namespace weir
