#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <hiredis/hiredis.h>

#include "clients/handle.hpp"
#include "clients/redis/commands.hpp"
#include "weir/options.hpp"

namespace weir::redis {

struct Server {
  std::string host;
  int port = 6379;
  std::string username;
  std::string password;
  int database = 0;
  /// For connecting, and for each read and write.
  Duration timeout{5000};
};

using Reply = Handle<redisReply, freeReplyObject>;

/// A blocking connection that pipelines its commands. Every failure is an `Error` that names the server.
class Connection {
public:
  explicit Connection(const Server& server);

  /// Sends the commands and waits for a reply to each. Throws if any was refused.
  std::vector<Reply> execute(const Commands& commands);

private:
  void log_in(const Server& server);
  void send(std::string_view bytes);
  Reply receive();
  void require_success(const redisReply& reply) const;
  [[noreturn]] void fail(std::string_view reason) const;

  std::string address_;
  Handle<redisContext, redisFree> context_;
};

}  // namespace weir::redis
