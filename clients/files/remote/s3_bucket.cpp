#include "clients/files/remote/s3_bucket.hpp"

#include <algorithm>
#include <array>

#include <pugixml.hpp>

#include "core/ascii.hpp"
#include "core/errors.hpp"

namespace weir {
namespace {

constexpr const char* how_to_set_keys =
    "set 's3.access-key' and 's3.secret-key', or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY";

constexpr std::string_view amazon_domain = ".amazonaws.com";

/// Names become part of a host's.
void check_name(std::string_view name, std::string_view kind) {
  const auto is_allowed = [](char c) {
    return ascii::is_letter(c) || ascii::is_digit(c) || c == '-' || c == '.' || c == '_';
  };
  if (name.empty() || !std::ranges::all_of(name, is_allowed))
    throw input_error("{} is not the name of a {}", quoted_excerpt(name), kind);
}

/// The region of a host such as `s3.eu-west-1.amazonaws.com`.
std::optional<std::string> region_in(std::string_view endpoint) {
  const std::string_view host = server_of(endpoint);
  const size_t end = host.find(amazon_domain);
  if (end == std::string_view::npos) return std::nullopt;
  std::string_view label = host.substr(0, end);
  label.remove_prefix(label.rfind('.') + 1);
  if (label.starts_with("s3-")) label.remove_prefix(3);
  return label.find('-') == std::string_view::npos ? std::nullopt : std::optional{std::string{label}};
}

std::string bucket_url(const std::string& bucket, const std::optional<std::string>& endpoint,
                       std::string_view region, std::optional<bool> path_style) {
  const std::string_view country = region.starts_with("cn-") ? ".cn" : "";
  std::string url =
      base_url(endpoint.value_or(fmt::format("s3.{}{}{}", region, amazon_domain, country)), "https");
  // A name with a dot would not match the server's certificate.
  if (path_style.value_or(endpoint || bucket.find('.') != std::string::npos)) return url + '/' + bucket;
  return url.insert(url.find("://") + 3, bucket + '.');
}

std::string error_field(const HttpAnswer& answer, const char* name) {
  pugi::xml_document document;
  document.load_buffer(answer.body.data(), answer.body.size());
  return document.child("Error").child_value(name);
}

/// S3 sends the status 200 before it has the document for a listing, a copy or an upload's completion. If
/// that does not follow whole, the work may not have been done.
bool has_broken_off(const S3Request& request, const HttpAnswer& answer) {
  const auto names_source = [](const std::string& header) { return header.starts_with("x-amz-copy-source"); };
  const bool gets_document =
      request.is_listing || request.method == "POST" || std::ranges::any_of(request.headers, names_source);
  if (!answer.is_success() || !gets_document) return false;
  // Anything else comes from a server that is not S3.
  const std::string_view body = ascii::trim(answer.body);
  if (!body.empty() && !body.starts_with("<?xml")) return false;
  return !pugi::xml_document{}.load_buffer(body.data(), body.size());
}

/// A copy and the completion of an upload can fail after S3 has sent the status 200. What a GET then brings
/// is a user's file, whatever it looks like.
bool is_temporary_failure(const S3Request& request, const HttpAnswer& answer) {
  if (has_broken_off(request, answer)) return true;
  if (answer.is_success() && request.method == "GET") return false;
  constexpr std::array codes = {"InternalError", "OperationAborted", "RequestTimeout", "ServiceUnavailable",
                                "SlowDown"};
  return answer.is_temporary_failure() || std::ranges::count(codes, error_field(answer, "Code")) > 0;
}

}  // namespace

/// What the settings and the environment say together. Keys come from one of them, never from both.
struct S3Bucket::Access {
  explicit Access(const FileSettings& settings)
      : endpoint{settings.s3_endpoint ? settings.s3_endpoint
                                      : environment_variable({"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"})},
        key{settings.s3_access_key},
        secret{settings.s3_secret_key},
        token{settings.s3_session_token} {
    if (!key && !secret) {
      key = environment_variable({"AWS_ACCESS_KEY_ID"});
      secret = environment_variable({"AWS_SECRET_ACCESS_KEY"});
      token = environment_variable({"AWS_SESSION_TOKEN"});
    }
    if (key.has_value() != secret.has_value()) {
      throw input_error("S3 needs both an access key and a secret key, but only one is set")
          .hint(how_to_set_keys);
    }
    const std::string usual =
        environment_variable({"AWS_REGION", "AWS_DEFAULT_REGION"}).value_or("us-east-1");
    region = settings.s3_region.value_or(region_in(endpoint.value_or("")).value_or(usual));
    check_name(region, "region");
  }

  HttpOptions http_options(Duration timeout) const {
    HttpOptions options{.name = "S3",
                        .patience = timeout.millis,
                        .trusted_certificates = environment_variable({"AWS_CA_BUNDLE"})};
    if (key) {
      options.user_info = fmt::format("{}:{}", ascii::trim(*key), ascii::trim(*secret));
      options.s3_region = region;
    }
    return options;
  }

  std::optional<std::string> endpoint;
  std::string region;
  std::optional<std::string> key;
  std::optional<std::string> secret;
  std::optional<std::string> token;
};

S3Bucket::S3Bucket(std::string scheme, std::string name, const FileSettings& settings)
    : S3Bucket{std::move(scheme), std::move(name), settings, Access{settings}} {}

S3Bucket::S3Bucket(std::string scheme, std::string name, const FileSettings& settings, const Access& access)
    : scheme_{std::move(scheme)},
      name_{std::move(name)},
      url_{bucket_url(name_, access.endpoint, access.region, settings.s3_path_style)},
      region_{access.region},
      is_anonymous_{!access.key},
      common_headers_{"Content-Type: application/octet-stream", "x-amz-content-sha256: UNSIGNED-PAYLOAD"},
      http_{access.http_options(settings.timeout)} {
  check_name(name_, "bucket");
  if (access.key && access.token)
    common_headers_.push_back(fmt::format("x-amz-security-token: {}", ascii::trim(*access.token)));
}

bool S3Bucket::is_at_amazon() const { return server_of(url_).find(amazon_domain) != std::string_view::npos; }

std::string S3Bucket::address_of(std::string_view path) const {
  return fmt::format("{}://{}{}", scheme_, name_, path);
}

std::string S3Bucket::url_of(std::string_view path) const {
  return url_ + '/' + url_escaped_path(s3_key_of(path));
}

HttpAnswer S3Bucket::send(const S3Request& request) const {
  HttpRequest http{.method = request.method,
                   .url = url_of(request.is_listing ? "" : request.path) + query_text(request.query),
                   .headers = common_headers_,
                   .body = request.body};
  http.headers.insert(http.headers.end(), request.headers.begin(), request.headers.end());
  try {
    return http_.send(http);
  } catch (Error& error) {
    throw std::move(error).within(fmt::format("cannot {} `{}`", request.action, address_of(request.path)));
  }
}

HttpAnswer S3Bucket::ask(const S3Request& request) const {
  if (!request.is_repeatable) return send(request);
  return http_.persist([&] {
    HttpAnswer answer = send(request);
    if (is_temporary_failure(request, answer)) throw refusal(request, answer);
    return answer;
  });
}

HttpAnswer S3Bucket::demand(const S3Request& request) const {
  HttpAnswer answer = ask(request);
  if (!answer.is_success()) throw refusal(request, answer);
  return answer;
}

bool S3Bucket::succeeds_unless(std::string_view code, const S3Request& request) const {
  const HttpAnswer answer = ask(request);
  const std::string error = error_field(answer, "Code");
  if (error == code) return false;
  if (!answer.is_success() || !error.empty()) throw refusal(request, answer);
  return true;
}

// Other fields of the answer repeat the request, with its token.
Error S3Bucket::refusal(const S3Request& request, const HttpAnswer& answer) const {
  const std::string code = error_field(answer, "Code");
  std::string reason = code.empty() ? fmt::format("status {}", answer.status)
                                    : fmt::format("{}: {}", code, error_field(answer, "Message"));
  if (has_broken_off(request, answer)) reason = "the answer broke off";
  Error error{fmt::format("cannot {} `{}`: {}", request.action, address_of(request.path), reason),
              is_temporary_failure(request, answer) ? Error::Cause::environment : Error::Cause::input};
  if (const std::string region = answer.header("x-amz-bucket-region"); !region.empty() && region != region_)
    return std::move(error).hint(fmt::format("set 's3.endpoint.region' to {}", quoted_excerpt(region)));
  if (is_anonymous_ && answer.status == 403) return std::move(error).hint(how_to_set_keys);
  return error;
}

std::string s3_key_of(std::string_view path) {
  return std::string{path.substr(std::min(path.find_first_not_of('/'), path.size()))};
}

}  // namespace weir
