#include "expressions/text/url.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/ascii.hpp"
#include "core/hex.hpp"
#include "expressions/text/characters.hpp"

namespace weir {
namespace {

/// Cuts `text` short at `separator`, and returns what followed it.
Url::Part cut_after(std::string_view& text, char separator) {
  const size_t position = text.find(separator);
  if (position == not_found) return std::nullopt;
  const std::string_view rest = text.substr(position + 1);
  text = text.substr(0, position);
  return rest;
}

Url::Part known_protocol(std::string_view name) {
  static constexpr std::array<std::string_view, 6> protocols{"https", "http", "ftp", "file", "mailto", "jar"};
  for (const std::string_view protocol : protocols) {
    if (ascii::equal_ignoring_case(name, protocol)) return protocol;
  }
  return std::nullopt;
}

/// Nothing if what follows the host is no port.
Url::Part host_of(std::string_view address) {
  const size_t bracket = address.starts_with('[') ? address.find(']') : 0;
  if (bracket == not_found) return std::nullopt;
  const size_t colon = address.find(':', bracket);
  if (colon != not_found && !std::ranges::all_of(address.substr(colon + 1), ascii::is_digit))
    return std::nullopt;
  return address.substr(0, colon);
}

}  // namespace

Url Url::parse(std::string_view text) {
  text = ascii::trim(text);
  Url url{.host = ""};
  url.fragment = cut_after(text, '#');
  const Part after_protocol = cut_after(text, ':');
  url.protocol = known_protocol(text);
  if (!after_protocol || !url.protocol) return {};
  text = *after_protocol;
  if (text.starts_with("//")) {
    text.remove_prefix(2);
    const std::string_view authority{text.begin(),
                                     std::ranges::find_if(text, [](char c) { return c == '/' || c == '?'; })};
    text.remove_prefix(authority.size());
    url.authority = authority;
    std::string_view user = authority;
    const Part address = cut_after(user, '@');
    if (!address || address->find('@') == not_found) {
      if (address) url.user_info = user;
      url.host = host_of(address.value_or(authority));
      if (!url.host) return {};
    }
  }
  url.file = text;
  url.query = cut_after(text, '?');
  url.path = text;
  return url;
}

Url::Part Url::part(std::string_view name) const {
  if (name == "HOST") return host;
  if (name == "PATH") return path;
  if (name == "QUERY") return query;
  if (name == "REF") return fragment;
  if (name == "PROTOCOL") return protocol;
  if (name == "FILE") return file;
  if (name == "AUTHORITY") return authority;
  return name == "USERINFO" ? user_info : std::nullopt;
}

Url::Part Url::parameter(std::string_view key) const {
  for (Part rest = query; rest;) {
    std::string_view pair = *rest;
    rest = cut_after(pair, '&');
    if (pair.starts_with(key) && pair.substr(key.size()).starts_with('=')) return pair.substr(key.size() + 1);
  }
  return std::nullopt;
}

void append_url_encoded(TextBuffer& out, std::string_view text) {
  for (const char c : text) {
    if (ascii::is_letter(c) || ascii::is_digit(c) || c == '.' || c == '-' || c == '*' || c == '_') {
      out.append(c);
    } else if (c == ' ') {
      out.append('+');
    } else {
      out.append('%');
      out.append(hex::upper(c));
    }
  }
}

bool append_url_decoded(TextBuffer& out, std::string_view text) {
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '%') {
      out.append(text[i] == '+' ? ' ' : text[i]);
      continue;
    }
    const std::optional<uint32_t> byte = hex::parse(text.substr(i + 1), 2);
    if (!byte) return false;
    out.append(static_cast<char>(*byte));
    i += 2;
  }
  return true;
}

}  // namespace weir
