#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "weir/error.hpp"

namespace weir {

struct RetryPolicy {
  /// So many retries wait for a minute in all.
  static constexpr int outlasting_a_restart = 15;

  int max_retries = 0;
  /// `TaskContext::notify`.
  std::function<void(std::string)> notify;

  /// Whether to try again after `error`, given the number of `retries` so far. If so, it says so and
  /// sleeps for as many seconds, up to five.
  bool await_retry(const Error& error, int retries) const;
};

/// A client of a server, which is replaced when the server or the network fails. For tasks that may block.
template <class Client>
class Reconnecting {
public:
  using Connect = std::function<std::unique_ptr<Client>()>;

  /// The first connection gets no second try, so that a wrong address shows at once.
  Reconnecting(Connect connect, RetryPolicy policy)
      : connect_{std::move(connect)}, policy_{std::move(policy)}, client_{connect_()} {}

  /// What `request` returns for the client. It may be repeated.
  template <class Request>
  auto run(const Request& request) {
    for (int retries = 0;; ++retries) {
      try {
        if (client_ == nullptr) client_ = connect_();
        return request(*client_);
      } catch (const Error& error) {
        client_ = nullptr;
        if (!policy_.await_retry(error, retries)) throw;
      }
    }
  }

private:
  Connect connect_;
  RetryPolicy policy_;
  std::unique_ptr<Client> client_;
};

}  // namespace weir
