#include "clients/hbase/socket.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>

#include <netdb.h>
#include <netinet/tcp.h>
#include <unistd.h>

#include "clients/handle.hpp"
#include "clients/socket_options.hpp"
#include "core/calendar.hpp"
#include "core/errors.hpp"

namespace weir::hbase {
namespace {

Error failure(int code) {
  if (code == EAGAIN || code == EINPROGRESS || code == EALREADY) code = ETIMEDOUT;
  return environment_error("{}", std::generic_category().message(code));
}

/// What a system call returns once no signal interrupts it.
auto uninterrupted(const auto& call) {
  for (;;) {
    if (const auto result = call(); result >= 0 || errno != EINTR) return result;
  }
}

/// The time-out for sending also holds for connecting.
bool configure(int descriptor, Millis timeout) {
  const timeval limit{timeout / millis_per_second, (timeout % millis_per_second) * 1000};
  const int on = 1;
  return setsockopt(descriptor, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit) == 0 &&
         setsockopt(descriptor, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit) == 0 &&
         setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) == 0;
}

int connect_to(const HostPort& address, Millis timeout) {
  const addrinfo wanted{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int code =
          getaddrinfo(address.host.c_str(), std::to_string(address.port).c_str(), &wanted, &found);
      code != 0)
    throw environment_error("{}", gai_strerror(code));
  const Handle<addrinfo, freeaddrinfo> owner{found};
  int code = 0;
  for (; found != nullptr; found = found->ai_next) {
    const int descriptor = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (descriptor >= 0 && configure(descriptor, timeout) &&
        uninterrupted([&] { return connect(descriptor, found->ai_addr, found->ai_addrlen); }) == 0) {
      return descriptor;
    }
    code = errno;
    if (descriptor >= 0) close(descriptor);
  }
  throw failure(code);
}

}  // namespace

Socket::Socket(const HostPort& address, Millis timeout) : descriptor_{connect_to(address, timeout)} {
  abort_on_close(descriptor_);
}

Socket::~Socket() { close(descriptor_); }

void Socket::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t sent =
        uninterrupted([&] { return send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL); });
    if (sent < 0) throw failure(errno);
    bytes.remove_prefix(sent);
  }
}

// Memory is taken as the bytes come, since `size` is only what the other side has announced.
std::string Socket::read(size_t size) const {
  constexpr size_t step = 4 << 20;
  std::string bytes;
  for (size_t filled = 0; filled < size;) {
    bytes.resize(std::min(size, filled + step));
    const ssize_t received =
        uninterrupted([&] { return recv(descriptor_, &bytes[filled], bytes.size() - filled, 0); });
    if (received <= 0) throw failure(received == 0 ? ECONNRESET : errno);
    filled += received;
  }
  return bytes;
}

}  // namespace weir::hbase
