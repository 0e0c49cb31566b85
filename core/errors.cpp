#include "core/errors.hpp"

#include <algorithm>
#include <new>

#include "core/ascii.hpp"
#include "core/edit_distance.hpp"
#include "core/hex.hpp"
#include "core/utf8.hpp"

namespace weir {
namespace {

/// Also the line separators, and the marks that would turn the rest of a line around.
bool is_control(char32_t c) {
  return c < 0x20 || (c >= 0x7F && c < 0xA0) || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

}  // namespace

Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return Error{"out of memory"};
  } catch (const std::exception& exception) {
    return Error{exception.what()};
  } catch (...) {
    return Error{"an exception of unknown type"};
  }
}

std::string did_you_mean(std::string_view name, std::span<const std::string> candidates) {
  constexpr size_t longest_name = 200;
  if (name.size() > longest_name) return {};
  const std::string wanted = ascii::lower(name);
  const std::string* best = nullptr;
  size_t best_distance = name.size() < 2 ? 1 : std::max<size_t>(name.size() / 3, 1) + 1;
  for (const std::string& candidate : candidates) {
    if (candidate.size() >= name.size() + best_distance) continue;
    const size_t distance = edit_distance(wanted, ascii::lower(candidate));
    if (distance < best_distance) {
      best = &candidate;
      best_distance = distance;
    }
  }
  return best != nullptr ? fmt::format("did you mean `{}`?", *best) : std::string{};
}

std::string quoted_excerpt(std::string_view value) {
  constexpr size_t longest_excerpt = 80;
  const std::string_view shown = utf8::prefix(value, longest_excerpt);
  return fmt::format("'{}{}'", printable(shown), shown.size() < value.size() ? "..." : "");
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const utf8::Character next = utf8::first_character(text);
    if (next.valid && !is_control(next.code_point)) {
      result += next.bytes;
    } else {
      for (const char byte : next.bytes) result.append("\\x").append(hex::lower(byte));
    }
    text.remove_prefix(next.bytes.size());
  }
  return result;
}

}  // namespace weir
