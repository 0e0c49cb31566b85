#pragma once

#include <algorithm>
#include <string_view>

#include "core/ascii.hpp"

/// Steps for parsers, which remove what they have read from the front of a text.
namespace weir {

/// Removes `prefix`, if `text` starts with it.
constexpr bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Removes the digits that `text` starts with, and returns them.
constexpr std::string_view take_digits(std::string_view& text) {
  const std::string_view digits{text.begin(), std::ranges::find_if_not(text, ascii::is_digit)};
  text.remove_prefix(digits.size());
  return digits;
}

}  // namespace weir
