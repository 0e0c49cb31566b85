#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "clients/redis/connection.hpp"

namespace weir::redis {

/// One server or a cluster. The first argument of each command is its key. Calls block, and throw if a
/// command is refused; that ends the client's use.
class Client {
public:
  virtual ~Client() = default;

  /// Gives the reply to each command.
  virtual std::vector<Reply> read(const Commands& commands) = 0;
  /// Commands that follow each other and have the same key take effect at once. On a single server, all do.
  virtual void write(const Commands& commands) = 0;
  /// Some first commands of the next `write`, which the server can work on while the others are made.
  virtual void write_ahead(const Commands& commands) = 0;
};

/// Thread-safe.
using Connector = std::function<std::unique_ptr<Client>()>;

/// Throws if the options contradict each other. Connects to nothing.
Connector make_connector(const Server& server);

}  // namespace weir::redis
