#pragma once

#include <optional>
#include <string_view>

#include "expressions/text/text_buffer.hpp"

namespace weir {

// Parts of a URL are as `java.net.URL` finds them, which is more forgiving than RFC 3986, and neither decodes
// nor normalises them. They point into the URL, or are static. A URL that is malformed, or has a protocol
// that Java does not know, has none.

/// By its name in PARSE_URL.
std::optional<std::string_view> url_part(std::string_view url, std::string_view name);
/// The first value of `key` in the query.
std::optional<std::string_view> url_parameter(std::string_view url, std::string_view key);

/// As HTML forms are encoded: a space is `+`.
void append_url_encoded(TextBuffer& out, std::string_view text);
/// False if a `%` lacks its two digits.
[[nodiscard]] bool append_url_decoded(TextBuffer& out, std::string_view text);

}  // namespace weir
