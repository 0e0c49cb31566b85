#include "weir/session.hpp"

#include <utility>

#include "core/errors.hpp"
#include "sql/session/check.hpp"
#include "sql/session/script_runner.hpp"

namespace weir {
namespace {

std::shared_ptr<const Script> within_size_limit(Script script) {
  if (script.text.size() > Session::max_script_size) {
    throw input_error("{} is larger than {} MiB", script.name, Session::max_script_size >> 20U);
  }
  return std::make_shared<const Script>(std::move(script));
}

}  // namespace

struct Session::Parts {
  explicit Parts(RuntimeOptions options) : state{options.clock}, jobs{std::move(options)} {}

  session::State state;
  session::JobRunner jobs;
  bool fresh = false;
};

Session::Session(RuntimeOptions options) : parts_{std::make_unique<Parts>(std::move(options))} {}

Session::~Session() = default;

void Session::add_connector(Connector connector) {
  Connector& slot = parts_->state.connectors[connector.name];
  slot = std::move(connector);
}

void Session::configure(std::string key, std::string value, SessionListener& listener) {
  const auto notice = parts_->state.configuration.set_initial({std::move(key), std::move(value)});
  if (notice) listener.on_notice(*notice);
}

void Session::discard_checkpoints() { parts_->fresh = true; }

void Session::run(Script script, SessionListener& listener) {
  session::ScriptRunner{parts_->state, parts_->jobs, listener, std::exchange(parts_->fresh, false)}.run(
      within_size_limit(std::move(script)));
}

std::vector<Error> Session::check(Script script, SessionListener& listener) const {
  try {
    return session::check_script(parts_->state, within_size_limit(std::move(script)), listener);
  } catch (const Error& error) {
    return {error};
  }
}

void Session::stop() { parts_->jobs.stop(); }

void Session::checkpoint() { parts_->jobs.checkpoint(); }

}  // namespace weir
