#include "clients/redis/connection.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

#include <sys/socket.h>

#include "core/errors.hpp"

namespace weir::redis {
namespace {

/// Refusals that tell of the server's condition, which may pass, and not of the request.
bool is_transient(std::string_view refusal) {
  constexpr std::array codes = {"LOADING", "BUSY", "OOM", "READONLY", "MISCONF", "MASTERDOWN", "NOREPLICAS"};
  return std::ranges::any_of(codes, [&](const char* code) { return refusal.starts_with(code); });
}

std::string describe_errno() {
  return errno == EAGAIN ? "no answer in time" : std::generic_category().message(errno);
}

}  // namespace

Connection::Connection(const Server& server) : address_{fmt::format("{}:{}", server.host, server.port)} {
  const timeval timeout{.tv_sec = server.timeout.millis / 1000,
                        .tv_usec = server.timeout.millis % 1000 * 1000};
  context_.reset(redisConnectWithTimeout(server.host.c_str(), server.port, timeout));
  if (!context_) throw std::bad_alloc{};
  if (context_->err != 0 || redisSetTimeout(context_.get(), timeout) != REDIS_OK ||
      redisEnableKeepAlive(context_.get()) != REDIS_OK) {
    fail(context_->errstr);
  }
  log_in(server);
}

void Connection::log_in(const Server& server) {
  Commands commands;
  if (!server.username.empty()) {
    commands.add({"AUTH", server.username, server.password});
  } else if (!server.password.empty()) {
    commands.add({"AUTH", server.password});
  }
  // Also shows at once whether this is Redis, and whether it lets us in.
  commands.add({"SELECT", std::to_string(server.database)});
  execute(commands);
}

std::vector<Reply> Connection::execute(const Commands& commands) {
  std::vector<Reply> replies(commands.size());
  send(commands.bytes());
  for (Reply& reply : replies) reply = receive();
  for (const Reply& reply : replies) require_success(*reply);
  return replies;
}

// hiredis's own writes raise SIGPIPE when the server has gone, which would end the whole process.
void Connection::send(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(context_->fd, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) fail(describe_errno());
    bytes.remove_prefix(std::max<ssize_t>(sent, 0));
  }
}

Reply Connection::receive() {
  void* reply = nullptr;
  if (redisGetReply(context_.get(), &reply) != REDIS_OK) {
    fail(context_->err == REDIS_ERR_IO ? describe_errno() : context_->errstr);
  }
  return Reply{static_cast<redisReply*>(reply)};
}

void Connection::require_success(const redisReply& reply) const {
  if (reply.type == REDIS_REPLY_ERROR) {
    const std::string_view refusal{reply.str, reply.len};
    throw Error{fmt::format("Redis at {} refused a command: {}", address_, refusal),
                is_transient(refusal) ? Error::Cause::environment : Error::Cause::input};
  }
  // A transaction's failures are among the elements of its reply.
  for (const redisReply* element : std::span{reply.element, reply.elements}) require_success(*element);
}

void Connection::fail(std::string_view reason) const {
  throw environment_error("cannot reach Redis at {}: {}", address_, reason);
}

}  // namespace weir::redis
