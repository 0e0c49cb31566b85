#pragma once

#include <memory>
#include <optional>
#include <string>

#include "cli/command.hpp"
#include "web/server.hpp"
#include "weir/session.hpp"

namespace weir::cli {

/// `--web`, for every command that runs jobs.
class WebOption {
public:
  void declare(Usage& usage);
  /// Null unless the option was given. `listener` is told the address.
  std::unique_ptr<web::Server> serve(const web::Server::ListJobs& list_jobs, SessionListener& listener) const;

private:
  std::optional<std::string> address_;
};

}  // namespace weir::cli
