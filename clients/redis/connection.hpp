#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <hiredis/hiredis.h>

#include "clients/handle.hpp"
#include "clients/redis/commands.hpp"
#include "clients/redis/server.hpp"

namespace weir::redis {

using Reply = Handle<redisReply, freeReplyObject>;

inline std::string_view text_of(const redisReply& reply) { return {reply.str, reply.len}; }

/// The text of the first error in a reply, or among its elements as in a transaction's. Empty if none.
std::string_view refusal_in(const redisReply& reply);

/// A blocking connection to one server. Every failure is an `Error` that names it, and ends its use.
class Connection {
public:
  Connection(const Server& server, const HostPort& address);

  /// Sends the commands and waits for a reply to each. Throws if any was refused.
  std::vector<Reply> execute(const Commands& commands);

  /// The halves of `execute`.
  void send(const Commands& commands);
  std::vector<Reply> await(size_t count);

  /// For a caller that judges refusals itself.
  Reply receive();
  Error error_for(std::string_view refusal) const;

private:
  void log_in(const Server& server);
  /// Runs `step`, and names the server in its error.
  auto naming_server(const auto& step) const;

  std::string address_;
  /// hiredis connects and parses. Its own reads and writes know no TLS, and raise SIGPIPE.
  Handle<redisContext, redisFree> context_;
  tls::SocketStream stream_;
  std::vector<char> buffer_ = std::vector<char>(size_t{16} << 10U);
};

}  // namespace weir::redis
