#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "weir/job.hpp"

namespace weir::web {

/// Serves the page, `/metrics` and `/health` on threads of its own, while it lives. Nothing that it serves
/// changes a job.
class Server {
public:
  using ListJobs = std::function<std::vector<JobInfo>()>;

  /// `address` is `HOST:PORT`, or only a port of the loopback interface. Port 0 is any that is free.
  Server(std::string_view address, const ListJobs& list_jobs);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  Server(Server&&) = delete;
  Server& operator=(Server&&) = delete;
  ~Server();

  const std::string& url() const { return url_; }

private:
  struct Listener;
  std::unique_ptr<Listener> listener_;
  std::string url_;
};

}  // namespace weir::web
