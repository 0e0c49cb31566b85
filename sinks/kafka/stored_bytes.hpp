#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/bytes.hpp"
#include "core/errors.hpp"

/// The parts of what the sinks keep in a checkpoint folder. A text is its size, or -1 for none, and its
/// bytes.
namespace weir::kafka {

using StoredSize = int32_t;

inline void append_text(std::string& out, std::optional<std::string_view> text) {
  out += bytes_of(text ? static_cast<StoredSize>(text->size()) : StoredSize{-1});
  if (text) out += *text;
}

inline std::string_view take_bytes(std::string_view& in, size_t size) {
  if (size > in.size()) throw input_error("the Kafka records in the checkpoint are cut short");
  const std::string_view bytes = in.substr(0, size);
  in.remove_prefix(size);
  return bytes;
}

template <class T>
T take_number(std::string_view& in) {
  return load<T>(take_bytes(in, sizeof(T)).data());
}

inline std::optional<std::string_view> take_text(std::string_view& in) {
  const auto size = take_number<StoredSize>(in);
  if (size < 0) return std::nullopt;
  return take_bytes(in, size);
}

}  // namespace weir::kafka
