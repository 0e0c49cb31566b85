#pragma once

#include <optional>
#include <string_view>

#include "expressions/text/text_buffer.hpp"

namespace weir {

/// The parts of a URL as `java.net.URL` finds them, which is more forgiving than RFC 3986, and neither
/// decodes nor normalises them. They point into the URL, or are static.
struct Url {
  using Part = std::optional<std::string_view>;

  Part protocol;
  Part authority;
  Part user_info;
  Part host;
  /// The path with the query.
  Part file;
  Part path;
  Part query;
  Part fragment;

  /// A URL that is malformed, or has a protocol that Java does not know, has no parts.
  static Url parse(std::string_view text);

  /// By its name in PARSE_URL.
  Part part(std::string_view name) const;
  /// The first value of `key` in the query.
  Part parameter(std::string_view key) const;
};

/// As HTML forms are encoded: a space is `+`.
void append_url_encoded(TextBuffer& out, std::string_view text);
/// False if a `%` lacks its two digits.
[[nodiscard]] bool append_url_decoded(TextBuffer& out, std::string_view text);

}  // namespace weir
