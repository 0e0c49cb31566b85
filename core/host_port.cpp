#include "core/host_port.hpp"

#include <arpa/inet.h>
#include <netinet/in.h>

#include "core/number_text.hpp"

namespace weir {

std::optional<HostPort> HostPort::parse(std::string_view text) {
  const size_t colon = text.rfind(':');
  if (colon == std::string_view::npos) return std::nullopt;
  const int64_t port = parse_integer(text.substr(colon + 1)).value_or(-1);
  if (port < 0 || port > UINT16_MAX) return std::nullopt;
  std::string_view host = text.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  return HostPort{std::string{host}, static_cast<int>(port)};
}

std::string HostPort::to_string() const {
  return (host.find(':') == std::string::npos ? host : "[" + host + "]") + ":" + std::to_string(port);
}

bool is_loopback(const std::string& host) {
  if (in_addr address{}; inet_pton(AF_INET, host.c_str(), &address) == 1)
    return ntohl(address.s_addr) >> unsigned{IN_CLASSA_NSHIFT} == IN_LOOPBACKNET;
  return host == "localhost" || host == "::1";
}

}  // namespace weir
