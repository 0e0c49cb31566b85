#pragma once

#include <chrono>
#include <cstdint>

namespace weir {

/// How `KeyedStream::window` cuts time. Tumbling and sliding windows are aligned with 1970 in UTC.
struct Windows {
  enum class Kind : uint8_t { tumbling, sliding, sessions };

  Kind kind = Kind::tumbling;
  /// Of sessions, the gap.
  std::chrono::milliseconds size{};
  std::chrono::milliseconds slide{};
  std::chrono::milliseconds offset{};
  bool by_clock = false;

  /// By when rows arrive, and not by their event time.
  Windows in_processing_time() const { return {kind, size, slide, offset, true}; }
};

inline Windows tumbling(std::chrono::milliseconds size, std::chrono::milliseconds offset = {}) {
  return {Windows::Kind::tumbling, size, size, offset};
}

/// A window of `size` starts every `slide`.
inline Windows sliding(std::chrono::milliseconds size, std::chrono::milliseconds slide,
                       std::chrono::milliseconds offset = {}) {
  return {Windows::Kind::sliding, size, slide, offset};
}

/// A key's session ends once it has had no row for `gap`.
inline Windows sessions(std::chrono::milliseconds gap) { return {Windows::Kind::sessions, gap, gap}; }

}  // namespace weir
