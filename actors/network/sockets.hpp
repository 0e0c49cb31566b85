#pragma once

#include <cstdint>
#include <string_view>

#include "core/host_port.hpp"
#include "weir/values.hpp"

namespace weir::network {

/// Throws unless `text` is `HOST:PORT`.
HostPort parse_node_address(std::string_view text);

/// Where a socket may lead. Without TLS, anyone who reached a node could run any SQL on it.
enum class Reach : uint8_t { loopback, anywhere };

/// These return a socket, which the caller owns.
int connect_socket(const HostPort& address, Reach reach, Millis timeout);
int listening_socket(const HostPort& address, Reach reach);

}  // namespace weir::network
