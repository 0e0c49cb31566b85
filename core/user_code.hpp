#pragma once

#include <string_view>

#include "core/errors.hpp"

namespace weir {

/// Whatever `code` throws becomes an `Error` that starts with `words`, the user's name for it.
decltype(auto) run_user_code(std::string_view words, auto code) {
  try {
    return code();
  } catch (...) {
    throw current_error().within(words);
  }
}

}  // namespace weir
