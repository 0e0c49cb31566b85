#include "clients/iceberg/rest_session.hpp"

#include <algorithm>

#include "clients/http/url.hpp"
#include "clients/iceberg/json.hpp"
#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "core/located.hpp"
#include "weir/clock.hpp"

namespace weir::iceberg {
namespace {

constexpr int unauthorized = 401;
constexpr int token_expired = 419;
constexpr size_t largest_metadata = size_t{512} << 20U;

bool wants_new_token(const HttpAnswer& answer) {
  return answer.status == unauthorized || answer.status == token_expired;
}

/// The catalog's errors have a message, and OAuth's have a code. Empty if the answer is neither.
std::string reason_in(const HttpAnswer& answer) {
  try {
    const Json json = parse_json(answer.body);
    const Json& error = member(json, "error");
    return error.is_string() ? text_at(json, "error") : text_at(error, "message");
  } catch (const Error&) {
    return {};
  }
}

void hide(std::string& text, const std::string& secret) {
  if (secret.empty()) return;
  for (size_t at = 0; (at = text.find(secret, at)) != std::string::npos; at += secret.size())
    text.replace(at, secret.size(), secret.size(), '*');
}

}  // namespace

RestSession::RestSession(RestAccess access)
    : access_{std::move(access)},
      http_{{.name = "the REST catalog", .patience = access_.timeout}},
      token_{access_.token},
      renewal_due_{access_.credential && !token_ ? start_of_time : end_of_time} {
  access_.uri = base_url(access_.uri, "http");
}

// A request that is refused for its token has done nothing, so even a commit may be sent again.
HttpAnswer RestSession::ask_once(const std::string& path, std::string_view body) {
  if (system_clock()->now() >= renewal_due_) fetch_token();
  HttpAnswer answer = send(path, body);
  if (wants_new_token(answer) && access_.credential) {
    fetch_token();
    answer = send(path, body);
  }
  if (answer.is_temporary_failure()) throw refusal("work", answer);
  return answer;
}

HttpAnswer RestSession::ask(const std::string& path, std::string_view body) {
  return http_.persist([&] { return ask_once(path, body); });
}

Error RestSession::refusal(std::string_view action, const HttpAnswer& answer) const {
  std::string reason = reason_in(answer);
  hide(reason, token_.value_or(""));
  hide(reason, client_secret());
  Error error{fmt::format("the REST catalog at {} does not {}: status {}{}{}", server_of(access_.uri), action,
                          answer.status, reason.empty() ? "" : ", ", reason),
              answer.is_temporary_failure() ? Error::Cause::environment : Error::Cause::input};
  return std::move(error).hint(wants_new_token(answer) ? "check the option 'token' or 'credential'" : "");
}

HttpAnswer RestSession::send(const std::string& path, std::string_view body) const {
  std::vector<std::string> headers{"Content-Type: application/json", "Accept: application/json"};
  for (const Option& header : access_.headers) headers.push_back(header.key + ": " + header.value);
  if (token_) headers.push_back("Authorization: Bearer " + *token_);
  return http_.send({.method = body.empty() ? "GET" : "POST",
                     .url = access_.uri + "/v1/" + path,
                     .headers = std::move(headers),
                     .body = body,
                     .largest_answer = largest_metadata});
}

void RestSession::fetch_token() {
  UrlQuery form{
      {"grant_type", "client_credentials"}, {"client_secret", client_secret()}, {"scope", access_.scope}};
  if (const size_t colon = access_.credential->find(':'); colon != std::string::npos)
    form["client_id"] = access_.credential->substr(0, colon);
  if (access_.audience) form["audience"] = *access_.audience;
  if (access_.resource) form["resource"] = *access_.resource;
  const std::string body = query_text(form).substr(1);
  const HttpAnswer answer = http_.send({.method = "POST",
                                        .url = access_.token_uri.value_or(access_.uri + "/v1/oauth/tokens"),
                                        .headers = {"Content-Type: application/x-www-form-urlencoded"},
                                        .body = body});
  if (!answer.is_success()) throw refusal("give a token", answer);
  located("the answer to a request for a token", [&] {
    const Json json = parse_json(answer.body);
    token_ = text_at(json, "access_token");
    const Json* life = find_member(json, "expires_in");
    const int64_t seconds = life != nullptr && life->is_int64() ? life->get_int64() : INT32_MAX;
    renewal_due_ =
        system_clock()->now() + (std::clamp<int64_t>(seconds, 0, INT32_MAX) * millis_per_second * 9 / 10);
  });
}

std::string RestSession::client_secret() const {
  return access_.credential ? access_.credential->substr(access_.credential->find(':') + 1) : "";
}

}  // namespace weir::iceberg
