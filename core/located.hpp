#pragma once

#include <string_view>

#include "weir/error.hpp"

namespace weir {

/// What `work` gives. An `Error` that it throws starts with `place`.
auto located(std::string_view place, auto work) {
  try {
    return work();
  } catch (Error& error) {
    throw std::move(error).within(place);
  }
}

}  // namespace weir
