#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "weir/plugin.hpp"

namespace weir::cli {

/// `--load`
class LoadOption {
public:
  /// The parameter stores its values in this object.
  void declare(Usage& usage) {
    usage.parameters.push_back({.names = "--load",
                                .value_name = "FILE",
                                .help = "A plug-in with functions, connectors or formats",
                                .take = [this](const std::string& path) { paths_.push_back(path); },
                                .repeats = true,
                                .completion = Parameter::Completion::file});
  }

  void add_to(Session& session) const {
    for (const std::string& path : paths_) Plugin{path}.add_to(session);
  }

private:
  std::vector<std::string> paths_;
};

}  // namespace weir::cli
