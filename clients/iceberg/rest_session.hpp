#pragma once

#include <optional>
#include <string>

#include "clients/http/client.hpp"
#include "weir/options.hpp"

namespace weir::iceberg {

struct RestAccess {
  std::string uri;
  std::optional<std::string> token;
  /// `id:secret`, or a secret alone.
  std::optional<std::string> credential;
  std::optional<std::string> token_uri;
  std::string scope = "catalog";
  std::optional<std::string> audience;
  std::optional<std::string> resource;
  Options headers;
  Millis timeout = 60'000;
};

/// Sends requests to a REST catalog, with a bearer token that it renews by OAuth's client credentials.
class RestSession {
public:
  explicit RestSession(RestAccess access);

  /// `path` follows `/v1/`. Without a `body` it is a GET. Throws an error of the environment if the server is
  /// in trouble; any other status is the caller's to judge.
  HttpAnswer ask_once(const std::string& path, std::string_view body = {});
  /// For requests that may be repeated.
  HttpAnswer ask(const std::string& path, std::string_view body = {});

  /// "the REST catalog does not `action`", with the server's reason.
  Error refusal(std::string_view action, const HttpAnswer& answer) const;

private:
  HttpAnswer send(const std::string& path, std::string_view body) const;
  void fetch_token();
  std::string client_secret() const;

  RestAccess access_;
  HttpClient http_;
  std::optional<std::string> token_;
  Millis renewal_due_;
};

}  // namespace weir::iceberg
