#include <latch>
#include <mutex>

#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/load_option.hpp"
#include "cli/stop_signals.hpp"
#include "cli/web_option.hpp"
#include "weir/worker.hpp"

namespace weir::cli {
namespace {

/// Takes notices from any thread.
class NodeLog final : public SessionListener {
public:
  void on_notice(const std::string& text) override {
    const std::scoped_lock lock{mutex_};
    write_to_standard_error(text.ends_with('\n') ? text : text + '\n');
  }

private:
  std::mutex mutex_;
};

class NodeCommand final : public Command {
public:
  Usage usage() override {
    Usage usage{
        .name = "node",
        .summary = "Work for the jobs that are run with --nodes, until stopped",
        .parameters = {{.names = "--listen",
                        .value_name = "HOST:PORT",
                        .help = "Where to listen; default: " + options_.listen,
                        .take = [this](const std::string& address) { options_.listen = address; }},
                       {.names = "--tls",
                        .value_name = "DIR",
                        .help = "The certificates from `weir certs`, which any address but loopback needs",
                        .take = [this](const std::string& folder) { options_.certificates = folder; },
                        .completion = Parameter::Completion::folder}},
        .examples = {{"weir node --listen localhost:7401", "Serve this machine"},
                     {"weir node --listen 0.0.0.0:7400 --tls /etc/weir/tls", "Serve a cluster"}}};
    plugins_.declare(usage);
    web_.declare(usage);
    return usage;
  }

  ExitStatus execute() override {
    block_stop_signals();
    std::latch stopped{1};
    const StopSignals signals{[&stopped] { stopped.count_down(); }};
    NodeLog log;
    options_.on_notice = [&log](const std::string& text) { log.on_notice(text); };
    options_.prepare = [this](Session& session) { plugins_.add_to(session); };
    try {
      const Worker worker{options_};
      const auto web = web_.serve([&worker] { return worker.jobs(); }, log);
      log.on_notice("listening on " + worker.address());
      stopped.wait();
      return ExitStatus::success;
    } catch (const Error& error) {
      write_to_standard_error(error.report());
      return error.cause() == Error::Cause::input ? ExitStatus::wrong_call : ExitStatus::failure;
    }
  }

private:
  WorkerOptions options_;
  LoadOption plugins_;
  WebOption web_;
};

}  // namespace

std::unique_ptr<Command> make_node_command() { return std::make_unique<NodeCommand>(); }

}  // namespace weir::cli
