#include "cli/web_option.hpp"

namespace weir::cli {

void WebOption::declare(Usage& usage) {
  usage.parameters.push_back({.names = "--web",
                              .value_name = "HOST:PORT",
                              .help = "Serve a page that shows the jobs, and Prometheus metrics",
                              .take = [this](const std::string& address) { address_ = address; }});
}

std::unique_ptr<web::Server> WebOption::serve(const web::Server::ListJobs& list_jobs,
                                              SessionListener& listener) const {
  if (!address_) return nullptr;
  auto server = std::make_unique<web::Server>(*address_, list_jobs);
  listener.on_notice("the jobs are shown at " + server->url());
  return server;
}

}  // namespace weir::cli
