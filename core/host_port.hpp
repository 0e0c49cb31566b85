#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

namespace weir {

/// Where a server listens.
struct HostPort {
  /// `host:port` or `[::1]:port`. The host may be empty, and the port 0.
  static std::optional<HostPort> parse(std::string_view text);

  std::string to_string() const;

  friend auto operator<=>(const HostPort&, const HostPort&) = default;

  /// Without brackets.
  std::string host;
  int port = 0;
};

/// Whether `host` is `localhost` or a loopback address. No name is looked up.
bool is_loopback(const std::string& host);

}  // namespace weir
