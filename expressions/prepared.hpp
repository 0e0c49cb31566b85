#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/short_bytes.hpp"

namespace weir {

/// Remembers what was made of the last pattern, format or zone name, so that a constant one is prepared
/// once and a varying one still works. A copy starts out empty, so `T` need not be copyable.
template <class T>
class Prepared {
public:
  Prepared() = default;
  Prepared(const Prepared& /*other*/) {}
  Prepared& operator=(const Prepared&) = delete;
  ~Prepared() = default;

  /// `prepare(source)`, from memory if `source` is the same as last time.
  template <class Prepare>
  T& get(std::string_view source, const Prepare& prepare) {
    if (!value_ || !same_bytes(source, source_)) renew(source, prepare);
    return *value_;
  }
  T& get(std::string_view source) {
    return get(source, [](std::string_view text) { return T{text}; });
  }

private:
  template <class Prepare>
  [[gnu::noinline]] void renew(std::string_view source, const Prepare& prepare) {
    value_.reset();
    source_ = source;
    value_.emplace(prepare(std::string_view{source_}));
  }

  std::string source_;
  std::optional<T> value_;
};

}  // namespace weir
