#include "actors/network/sockets.hpp"

#include <cerrno>
#include <system_error>

#include <netdb.h>
#include <sys/socket.h>
#include <unistd.h>

#include "clients/handle.hpp"
#include "core/errors.hpp"

namespace weir::network {
namespace {

Handle<addrinfo, freeaddrinfo> resolve(const HostPort& address, Reach reach) {
  if (reach == Reach::loopback && !is_loopback(address.host)) {
    throw input_error("an address other than loopback needs TLS, since a node runs any SQL that it is sent")
        .hint("make certificates with `weir certs DIR`, and give `--tls DIR` to each node and client");
  }
  const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_family = AF_UNSPEC, .ai_socktype = SOCK_STREAM};
  addrinfo* first = nullptr;
  const int failure = getaddrinfo(address.host.c_str(), std::to_string(address.port).c_str(), &hints, &first);
  if (failure != 0) throw environment_error("cannot find the host: {}", gai_strerror(failure));
  return Handle<addrinfo, freeaddrinfo>{first};
}

/// Tries each of the host's addresses, until `set_up` returns true for a socket.
template <class SetUp>
int first_socket(const HostPort& address, Reach reach, std::string_view action, SetUp set_up) {
  const auto places = resolve(address, reach);
  int failure = 0;
  for (const addrinfo* place = places.get(); place != nullptr; place = place->ai_next) {
    const int descriptor = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (descriptor >= 0 && set_up(descriptor, *place)) return descriptor;
    // That is how `connect` reports its timeout.
    failure = errno == EINPROGRESS ? ETIMEDOUT : errno;
    if (descriptor >= 0) close(descriptor);
  }
  throw environment_error("cannot {}: {}", action, std::generic_category().message(failure));
}

}  // namespace

HostPort parse_node_address(std::string_view text) {
  std::optional<HostPort> address = HostPort::parse(text);
  if (address && !address->host.empty()) return std::move(*address);
  throw input_error("{} is not the address of a node", quoted_excerpt(text))
      .hint("write HOST:PORT, such as `localhost:7400` or `[::1]:7400`");
}

int connect_socket(const HostPort& address, Reach reach, Millis timeout) {
  const timeval limit{.tv_sec = timeout / 1000, .tv_usec = timeout % 1000 * 1000};
  return first_socket(address, reach, "connect", [&limit](int descriptor, const addrinfo& place) {
    return setsockopt(descriptor, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit) == 0 &&
           connect(descriptor, place.ai_addr, place.ai_addrlen) == 0;
  });
}

int listening_socket(const HostPort& address, Reach reach) {
  return first_socket(address, reach, "listen", [](int descriptor, const addrinfo& place) {
    const int yes = 1;
    return setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) == 0 &&
           bind(descriptor, place.ai_addr, place.ai_addrlen) == 0 && listen(descriptor, SOMAXCONN) == 0;
  });
}

}  // namespace weir::network
