#pragma once

#include <map>
#include <string>
#include <string_view>

namespace weir {

/// With `%XX` for all but letters, digits and `-._~`.
std::string url_escaped(std::string_view text);
/// Likewise, but slashes stay.
std::string url_escaped_path(std::string_view path);
/// Also reads `+` as a space.
std::string url_unescaped(std::string text);

using UrlQuery = std::map<std::string, std::string>;

/// `?a=1&b=`, or nothing. This spelling and order are also those that S3 signs.
std::string query_text(const UrlQuery& query);

/// `host:port`, without the user and the password that a URL may hold.
std::string_view server_of(std::string_view url);

/// An address as a user gave it, with this scheme if it has none, and without a slash at its end.
std::string base_url(std::string_view address, std::string_view default_scheme);

}  // namespace weir
