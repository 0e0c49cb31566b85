#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "weir/error.hpp"

/// Each file of `targets/` defines `run` and `seeds`, and becomes two programs: a fuzzer, and a test.
namespace weir::fuzz {

/// Gives any bytes to a parser. A crash is a fault, and so is an exception that comes out.
void run(std::string_view input);

/// Sound inputs, for a fuzzer to start from.
std::vector<std::string> seeds();

/// Throws, showing both, unless they are equal.
void require_same(std::string_view what, std::string_view first, std::string_view second);

/// Nothing if `attempt` refuses its input, as a parser may.
template <class Attempt>
auto unless_refused(Attempt attempt) -> std::optional<decltype(attempt())> {
  try {
    return attempt();
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// Takes what is before the first `separator` off `text`, or all of it.
std::string_view take_until(char separator, std::string_view& text);

/// The files at any depth of a folder of the project whose names end in `suffix`, in order.
std::vector<std::string> project_files(std::string_view folder, std::string_view suffix = "");

}  // namespace weir::fuzz
