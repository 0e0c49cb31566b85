#include "clients/redis/connection.hpp"

#include <algorithm>
#include <array>

#include "clients/socket_options.hpp"
#include "core/errors.hpp"
#include "core/take.hpp"

namespace weir::redis {
namespace {

/// Refusals that tell of the server's condition, which may pass, and not of the request.
bool is_transient(std::string_view refusal) {
  // The condition may have begun after a transaction's commands were queued.
  take_prefix(refusal, "EXECABORT Transaction discarded because of: ");
  constexpr std::array codes = {
      "LOADING",    "BUSY",       "OOM",         "READONLY", "MISCONF",
      "MASTERDOWN", "NOREPLICAS", "CLUSTERDOWN", "TRYAGAIN", "ERR max number of clients"};
  return std::ranges::any_of(codes, [&](const char* code) { return refusal.starts_with(code); });
}

Handle<redisContext, redisFree> connect(const HostPort& address, Duration patience) {
  const timeval timeout{.tv_sec = patience.millis / 1000, .tv_usec = patience.millis % 1000 * 1000};
  Handle<redisContext, redisFree> context{
      redisConnectWithTimeout(address.host.c_str(), address.port, timeout)};
  if (!context) throw std::bad_alloc{};
  if (context->err != 0 || redisSetTimeout(context.get(), timeout) != REDIS_OK ||
      redisEnableKeepAlive(context.get()) != REDIS_OK) {
    throw environment_error("{}", context->errstr);
  }
  abort_on_close(context->fd);
  return context;
}

}  // namespace

std::string_view refusal_in(const redisReply& reply) {
  if (reply.type == REDIS_REPLY_ERROR) return text_of(reply);
  for (const redisReply* element : std::span{reply.element, reply.elements}) {
    if (const std::string_view refusal = refusal_in(*element); !refusal.empty()) return refusal;
  }
  return {};
}

auto Connection::naming_server(const auto& step) const {
  try {
    return step();
  } catch (Error& error) {
    throw std::move(error).within("cannot reach Redis at " + address_);
  }
}

Connection::Connection(const Server& server, const HostPort& address)
    : address_{address.to_string()},
      context_{naming_server([&] { return connect(address, server.timeout); })},
      stream_{naming_server([&] { return tls::SocketStream{context_->fd, address.host, server.tls}; })} {
  log_in(server);
}

void Connection::log_in(const Server& server) {
  Commands commands;
  if (!server.username.empty()) {
    commands.add({"AUTH", server.username, server.password});
  } else if (!server.password.empty()) {
    commands.add({"AUTH", server.password});
  }
  const size_t logins = commands.size();
  // Also shows at once whether this is Redis, and whether it lets us in.
  commands.add({"SELECT", std::to_string(server.database)});
  send(commands);
  await(logins);
  const Reply selected = receive();
  const std::string_view refusal = refusal_in(*selected);
  // A user who may only read or write keys may not select, and is in the first database.
  if (!refusal.empty() && (server.database != 0 || !refusal.starts_with("NOPERM"))) throw error_for(refusal);
}

std::vector<Reply> Connection::execute(const Commands& commands) {
  send(commands);
  return await(commands.size());
}

std::vector<Reply> Connection::await(size_t count) {
  std::vector<Reply> replies(count);
  for (Reply& reply : replies) reply = receive();
  for (const Reply& reply : replies) {
    if (const std::string_view refusal = refusal_in(*reply); !refusal.empty()) throw error_for(refusal);
  }
  return replies;
}

void Connection::send(const Commands& commands) {
  naming_server([&] { stream_.send(commands.bytes()); });
}

Reply Connection::receive() {
  return naming_server([&] {
    redisReader* reader = context_->reader;
    void* reply = nullptr;
    while (redisReaderGetReply(reader, &reply) == REDIS_OK) {
      if (reply != nullptr) return Reply{static_cast<redisReply*>(reply)};
      redisReaderFeed(reader, buffer_.data(), stream_.receive(buffer_));
    }
    throw environment_error("{}", reader->errstr);
  });
}

Error Connection::error_for(std::string_view refusal) const {
  return Error{fmt::format("Redis at {} refused a command: {}", address_, refusal),
               is_transient(refusal) ? Error::Cause::environment : Error::Cause::input}
      .hint(refusal.starts_with("MOVED ") ? "this is a cluster: set 'redis-mode' = 'cluster'" : "");
}

}  // namespace weir::redis
