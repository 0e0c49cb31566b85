#pragma once

#include <string>
#include <vector>

#include "clients/http/client.hpp"
#include "sinks/search/options.hpp"

namespace weir::search {

/// The nodes of a cluster. It keeps to one until that fails, so that a dead one costs a single wait.
class Hosts {
public:
  /// `product` is what errors call the server. Writers differ in `first`, which spreads them over the nodes.
  Hosts(const std::string& product, const ServerOptions& options, size_t first);

  size_t size() const { return urls_.size(); }
  /// `OpenSearch at a:9200`, for the present one.
  std::string name() const;
  void move_on() { present_ = (present_ + 1) % urls_.size(); }

  /// Asks the present one. The request's URL is a path. Throws if there is no answer, or if it refuses the
  /// login.
  HttpAnswer send(HttpRequest request) const;
  /// Moves on until one answers. Throws if none does.
  void find_one_up();

private:
  std::string product_;
  std::vector<std::string> urls_;
  size_t present_;
  bool logs_in_;
  HttpClient http_;
};

}  // namespace weir::search
