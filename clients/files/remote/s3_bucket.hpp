#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "clients/files/settings.hpp"
#include "clients/http/client.hpp"
#include "clients/http/url.hpp"
#include "weir/error.hpp"

namespace weir {

struct S3Request {
  /// For errors: "cannot `action` the path".
  std::string_view action;
  std::string method;
  /// The key with a slash before it.
  std::string path;
  UrlQuery query;
  std::vector<std::string> headers;
  std::string_view body;
  /// Whether it may be sent again when it is not known to have failed.
  bool is_repeatable = true;
  /// If so, the request goes to the bucket itself, and `path` is only for errors.
  bool is_listing = false;
};

/// Sends signed requests to one bucket. Thread-safe.
class S3Bucket {
public:
  S3Bucket(std::string scheme, std::string name, const FileSettings& settings);

  const std::string& name() const { return name_; }
  bool is_at_amazon() const;
  std::string address_of(std::string_view path) const;
  std::string url_of(std::string_view path) const;

  HttpAnswer ask(const S3Request& request) const;
  /// Throws unless it succeeds.
  HttpAnswer demand(const S3Request& request) const;
  /// False if it fails with the error `code`. Throws if it fails with another, be its status 200.
  bool succeeds_unless(std::string_view code, const S3Request& request) const;
  Error refusal(const S3Request& request, const HttpAnswer& answer) const;

private:
  struct Access;
  S3Bucket(std::string scheme, std::string name, const FileSettings& settings, const Access& access);

  /// Tries once.
  HttpAnswer send(const S3Request& request) const;

  std::string scheme_;
  std::string name_;
  std::string url_;
  std::string region_;
  bool is_anonymous_;
  std::vector<std::string> common_headers_;
  HttpClient http_;
};

std::string s3_key_of(std::string_view path);

}  // namespace weir
