#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <fmt/core.h>

#include "weir/error.hpp"

namespace weir {

/// An error in the SQL, an option or the data.
template <class... Args>
Error input_error(fmt::format_string<Args...> format, Args&&... args) {
  return Error{fmt::format(format, std::forward<Args>(args)...)};
}

/// An error of a server, a disk or the network.
template <class... Args>
Error environment_error(fmt::format_string<Args...> format, Args&&... args) {
  return Error{fmt::format(format, std::forward<Args>(args)...), Error::Cause::environment};
}

/// The exception being handled, whatever its type, as an `Error`.
Error current_error();

/// "did you mean `amount`?" if one of `candidates` is a likely spelling of `name`; otherwise empty.
std::string did_you_mean(std::string_view name, std::span<const std::string> candidates);

/// A user's value as a message shows it: in quotes, and cut short if it is long.
std::string quoted_excerpt(std::string_view value);

/// `text` with its control characters and invalid UTF-8 escaped, so that it is safe on a terminal.
std::string printable(std::string_view text);

}  // namespace weir
