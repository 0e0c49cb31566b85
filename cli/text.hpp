#pragma once

#include <cstdint>
#include <string>
#include <string_view>

/// Text as a person sees it on a terminal.
namespace weir::cli {

/// `1,234,567`.
std::string in_groups(uint64_t number);
/// `1 row`, `1,234 rows`.
std::string counted_in_groups(uint64_t count, std::string_view noun);

/// Exactly `width` cells of a line, after its first `skipped`. Half a wide character shows as a space.
std::string window_on(std::string_view line, size_t skipped, size_t width);

}  // namespace weir::cli
