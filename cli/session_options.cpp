#include "cli/session_options.hpp"

namespace weir::cli {
namespace {

std::pair<std::string, std::string> split_setting(const std::string& setting) {
  const size_t equals = setting.find('=');
  if (equals == std::string::npos) throw Error{"expected key=value"};
  return {setting.substr(0, equals), setting.substr(equals + 1)};
}

}  // namespace

void SessionOptions::declare(Usage& usage) {
  usage.parameters.push_back(
      {.names = "-D",
       .value_name = "KEY=VALUE",
       .help = "A setting, as SET would give it",
       .take = [this](const std::string& text) { settings_.push_back(split_setting(text)); },
       .repeats = true});
  usage.parameters.push_back({.names = "--catalog",
                              .value_name = "DIR",
                              .help = "Keep tables and views in this folder, as SQL files",
                              .take = [this](const std::string& path) { catalog_folder_ = path; },
                              .completion = Parameter::Completion::folder});
  plugins_.declare(usage);
  if (purpose_ == Purpose::running) declare_for_running(usage);
}

void SessionOptions::declare_for_running(Usage& usage) {
  usage.parameters.push_back({.names = "--fresh",
                              .help = "Discard the checkpoints of an earlier run, and start over",
                              .take = [this](const std::string&) { fresh_ = true; }});
  const auto setting = [this](std::string key) {
    return [this, key = std::move(key)](const std::string& value) { settings_.emplace_back(key, value); };
  };
  usage.parameters.push_back({.names = "--nodes",
                              .value_name = "HOST:PORT,...",
                              .help = "Run jobs on these processes of `weir node`",
                              .take = [set = setting("weir.nodes")](const std::string& nodes) {
                                if (nodes.empty()) throw Error{"expected HOST:PORT"};
                                set(nodes);
                              }});
  usage.parameters.push_back({.names = "--tls",
                              .value_name = "DIR",
                              .help = "The certificates that the nodes are reached with",
                              .take = setting("weir.nodes.tls"),
                              .completion = Parameter::Completion::folder});
  usage.parameters.push_back(
      {.names = "--detach",
       .help = "Leave INSERTs running on the nodes, and do not wait for them",
       .take = [this](const std::string&) { settings_.emplace_back("weir.nodes.detach", "true"); }});
  web_.declare(usage);
}

OpenSession SessionOptions::open(SessionListener& listener) const {
  OpenSession opened{std::make_unique<Session>()};
  Session& session = *opened.session;
  plugins_.add_to(session);
  for (const auto& [key, value] : settings_) session.configure(key, value, listener);
  if (catalog_folder_) session.keep_catalog_in(*catalog_folder_, listener);
  if (fresh_) session.discard_checkpoints();
  opened.web = web_.serve([&session] { return session.jobs(); }, listener);
  return opened;
}

}  // namespace weir::cli
