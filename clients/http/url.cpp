#include "clients/http/url.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "clients/handle.hpp"
#include "clients/http/libcurl.hpp"
#include "core/ascii.hpp"

namespace weir {
namespace {

using CurlText = Handle<char, curl_free>;

}  // namespace

std::string url_escaped(std::string_view text) {
  if (text.empty()) return {};
  return CurlText{curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size()))}.get();
}

std::string url_escaped_path(std::string_view path) {
  std::string escaped;
  for (size_t slash = 0; (slash = path.find('/')) != std::string_view::npos; path.remove_prefix(slash + 1))
    escaped += url_escaped(path.substr(0, slash)) + '/';
  return escaped + url_escaped(path);
}

std::string url_unescaped(std::string text) {
  std::ranges::replace(text, '+', ' ');
  int size = 0;
  const CurlText plain{curl_easy_unescape(nullptr, text.c_str(), 0, &size)};
  return {plain.get(), static_cast<size_t>(size)};
}

std::string query_text(const UrlQuery& query) {
  std::string text;
  for (const auto& [name, value] : query)
    text += fmt::format("{}{}={}", text.empty() ? '?' : '&', name, url_escaped(value));
  return text;
}

// Paths and queries are escaped, so the last `@` ends the password, whatever that holds.
std::string_view server_of(std::string_view url) {
  if (const size_t scheme = url.find("://"); scheme != std::string_view::npos) url.remove_prefix(scheme + 3);
  url.remove_prefix(url.rfind('@') + 1);
  return url.substr(0, url.find_first_of("/?"));
}

std::string base_url(std::string_view address, std::string_view default_scheme) {
  address = ascii::trim(address);
  address = address.substr(0, address.find_last_not_of('/') + 1);
  if (address.find("://") != std::string_view::npos) return std::string{address};
  return fmt::format("{}://{}", default_scheme, address);
}

}  // namespace weir
