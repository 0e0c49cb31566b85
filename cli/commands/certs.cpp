#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "weir/cluster.hpp"

namespace weir::cli {
namespace {

class CertsCommand final : public Command {
public:
  Usage usage() override {
    return {.name = "certs",
            .summary = "Make the certificates by which nodes and their clients know each other",
            .parameters = {{.names = "DIR",
                            .help = "The folder to put them in",
                            .take = [this](const std::string& folder) { folder_ = folder; },
                            .required = true,
                            .completion = Parameter::Completion::folder}},
            .examples = {{"weir certs tls", "Make a folder for --tls"}}};
  }

  ExitStatus execute() override {
    try {
      make_certificates(folder_);
    } catch (const Error& error) {
      write_to_standard_error(error.report());
      return ExitStatus::failure;
    }
    write_to_standard_error(
        "Copy ca.crt, tls.crt and tls.key to each node and client, and name their folder with --tls.\n"
        "Whoever has tls.key or ca.key can run any SQL on the nodes.\n");
    return ExitStatus::success;
  }

private:
  std::string folder_;
};

}  // namespace

std::unique_ptr<Command> make_certs_command() { return std::make_unique<CertsCommand>(); }

}  // namespace weir::cli
