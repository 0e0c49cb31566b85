#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/settings.hpp"
#include "weir/error.hpp"
#include "weir/type.hpp"

namespace weir {

/// Says that `value`, a number or a calculation, is out of the range of `type`, and what to do about it.
Error overflow_error(std::string_view value, const Type& type);

/// Brings results that were computed in 64 bits into the range of an integer type.
class IntegerRange {
public:
  IntegerRange(const Type& type, Overflow overflow);

  bool wraps() const { return wraps_; }

  /// `lost_bits` says that the result did not even fit `value`. Nothing if it is out of range and may not
  /// wrap.
  std::optional<int64_t> fit(int64_t value, bool lost_bits = false) const {
    const int64_t wrapped =
        static_cast<int64_t>(static_cast<uint64_t>(value) << unused_bits_) >> unused_bits_;
    if ((lost_bits || wrapped != value) && !wraps_) [[unlikely]]
      return std::nullopt;
    return wrapped;
  }
  std::optional<int64_t> fit_wide(Int128 value) const {
    const auto low = static_cast<int64_t>(value);
    return fit(low, low != value);
  }

private:
  int unused_bits_;
  bool wraps_;
};

}  // namespace weir
