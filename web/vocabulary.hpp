#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "weir/metrics.hpp"

namespace weir::web {

/// By `DropReason`.
inline constexpr std::array<std::string_view, drop_reason_count> drop_reasons{"late", "unreadable", "null"};

/// Unset before the first watermark, and after the last.
inline std::optional<Millis> finite(Millis watermark) {
  return watermark == start_of_time || watermark == end_of_time ? std::nullopt : std::optional{watermark};
}

}  // namespace weir::web
