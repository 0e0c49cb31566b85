#include "sinks/search/hosts.hpp"

#include "clients/http/url.hpp"
#include "clients/tls/key_store.hpp"
#include "core/calendar.hpp"
#include "core/errors.hpp"

namespace weir::search {
namespace {

constexpr int unauthorized = 401;

/// As in Java's client, 0 is no limit.
Millis patience_of(Duration timeout) {
  constexpr Millis as_good_as_for_ever = 20 * millis_per_day;
  return timeout.millis > 0 ? timeout.millis : as_good_as_for_ever;
}

HttpOptions http_options(const std::string& product, const ServerOptions& server) {
  HttpOptions http{.name = product,
                   .patience = patience_of(server.socket_timeout),
                   .connection_patience = patience_of(server.connection_timeout),
                   .insecure = server.insecure};
  if (server.username) http.user_info = *server.username + ':' + server.password.value_or("");
  if (server.trust_store)
    http.trusted_pem = tls::as_pem(tls::read_trust_store({*server.trust_store, server.trust_store_password}));
  return http;
}

/// `/a/b`, or nothing.
std::string normalized_prefix(std::string_view prefix) {
  const size_t first = prefix.find_first_not_of('/');
  if (first == std::string_view::npos) return {};
  return '/' + url_escaped_path(prefix.substr(first, prefix.find_last_not_of('/') + 1 - first));
}

}  // namespace

Hosts::Hosts(const std::string& product, const ServerOptions& options, size_t first)
    : product_{product},
      urls_{options.hosts},
      present_{first % urls_.size()},
      logs_in_{options.username.has_value()},
      http_{http_options(product, options)} {
  for (std::string& url : urls_) url += normalized_prefix(options.path_prefix);
}

std::string Hosts::name() const { return fmt::format("{} at {}", product_, server_of(urls_[present_])); }

HttpAnswer Hosts::send(HttpRequest request) const {
  request.url.insert(0, urls_[present_]);
  HttpAnswer answer = http_.send(request);
  if (answer.status == unauthorized) {
    throw input_error(
        "{} {}", name(),
        logs_in_ ? "refuses the 'username' and 'password'" : "wants a 'username' and a 'password'");
  }
  return answer;
}

// Any status will do: a user who may write need not be allowed to ask this.
void Hosts::find_one_up() {
  for (size_t tried = 1;; ++tried, move_on()) {
    try {
      send({.url = "/"});
      return;
    } catch (const Error& error) {
      if (error.cause() != Error::Cause::environment || tried == size()) throw;
    }
  }
}

}  // namespace weir::search
