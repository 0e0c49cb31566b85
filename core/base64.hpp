#pragma once

#include <string>
#include <string_view>

/// Base64 as in RFC 4648, with the standard alphabet and no line breaks.
namespace weir {

void append_base64(std::string& out, std::string_view bytes);

/// The padding is optional. False, with `out` as it was, if `text` is not base64.
[[nodiscard]] bool append_decoded_base64(std::string& out, std::string_view text);

}  // namespace weir
