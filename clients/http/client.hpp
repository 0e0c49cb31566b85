#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "weir/values.hpp"

namespace weir {

struct HttpRequest {
  std::string method = "GET";
  std::string url;
  /// Each is `Name: value`.
  std::vector<std::string> headers;
  std::string_view body;
  size_t largest_answer = size_t{16} << 20U;
};

struct HttpAnswer {
  int status = 0;
  /// By their names in lower case.
  std::map<std::string, std::string, std::less<>> headers;
  std::string body;

  bool is_success() const { return status >= 200 && status < 300; }
  /// Whether the server is in trouble, and may do better later.
  bool is_temporary_failure() const {
    return (status >= 500 && status != 501) || status == 408 || status == 429;
  }
  /// Empty if there is none.
  std::string header(std::string_view lower_name) const;
  /// Of a header that holds a date; 0 if there is none.
  Millis time_in(std::string_view lower_name) const;
};

struct HttpOptions {
  /// What errors call the server.
  std::string name = "the server";
  /// How long to wait for a connection, or for the next byte.
  Millis patience = 30'000;
  /// If set, how long to wait for a connection instead.
  std::optional<Millis> connection_patience;
  /// For how long `HttpClient::persist` goes on.
  Millis retry_time = 10'000;
  /// `user:password`.
  std::optional<std::string> user_info;
  std::optional<std::string> bearer_token;
  /// If set, requests are signed for S3 in this region, with `user_info` as the keys.
  std::optional<std::string> s3_region;
  /// A file of the certificates to trust. Unset: the system's.
  std::optional<std::string> trusted_certificates;
  /// Instead of that file, the certificates themselves.
  std::optional<std::string> trusted_pem;
  /// Takes any certificate, for any name.
  bool insecure = false;
};

/// Speaks HTTP and HTTPS, and keeps connections for reuse. It follows no redirect, and like Java's clients it
/// takes no proxy from the environment. Thread-safe.
class HttpClient {
public:
  explicit HttpClient(HttpOptions options = {});

  /// Tries once, and gives the answer whatever its status. Throws if there is none.
  HttpAnswer send(const HttpRequest& request) const;

  /// Repeats `attempt`, which sends requests, while it throws an error of the environment. Until some server
  /// has been reached there is no second try, so that a wrong address shows at once.
  HttpAnswer persist(const std::function<HttpAnswer()>& attempt) const;

private:
  class Connections;

  HttpOptions options_;
  std::shared_ptr<Connections> connections_;
};

}  // namespace weir
