#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <hiredis/hiredis.h>

#include "clients/handle.hpp"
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

  /// Adds a command to those that `execute` will send. Its words may hold any bytes.
  void queue(std::span<const std::string_view> words);
  void queue(std::initializer_list<std::string_view> words) { queue(std::span{words}); }

  /// Sends the queued commands and waits for a reply to each. Throws if any was refused.
  std::vector<Reply> execute();

private:
  void log_in(const Server& server);
  void send(std::string_view bytes);
  Reply receive();
  void require_success(const redisReply& reply) const;
  [[noreturn]] void fail(std::string_view reason) const;

  std::string address_;
  Handle<redisContext, redisFree> context_;
  std::string requests_;
  size_t queued_ = 0;
};

}  // namespace weir::redis
