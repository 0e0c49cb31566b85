
#include <fmt/core.h>

#include "core/hex.hpp"
#include "expressions/functions/families.hpp"
#include "expressions/text/text_buffer.hpp"

namespace weir {
namespace {

std::string to_hex(std::string_view bytes) {
  TextBuffer::check_size(2 * bytes.size());
  std::string text;
  text.reserve(2 * bytes.size());
  for (const char byte : bytes) text += hex::upper(byte);
  return text;
}

/// As in Flink, an odd digit at the front stands for a zero byte, whichever digit it is.
std::optional<std::string> from_hex(std::string_view text) {
  std::string bytes;
  while (!text.empty()) {
    const size_t digits = text.size() % 2 == 0 ? 2 : 1;
    const std::optional<uint32_t> byte = hex::parse(text, digits);
    if (!byte) return std::nullopt;
    bytes += static_cast<char>(digits == 2 ? *byte : 0);
    text.remove_prefix(digits);
  }
  return bytes;
}

}  // namespace

void add_radix_functions(FunctionRegistry& registry) {
  registry.begin_family("Mathematics");
  registry.add({"BIN", "BIN(n)", "The binary digits of an integer; a negative one has 64."})
      .lifted([](int64_t value) { return fmt::format("{:b}", static_cast<uint64_t>(value)); });
  registry.add({"HEX", "HEX(x)", "The hexadecimal digits of an integer, or of the bytes of text."})
      .lifted([](int64_t value) { return fmt::format("{:X}", static_cast<uint64_t>(value)); })
      .lifted(to_hex);
  registry.add({"UNHEX", "UNHEX(text)", "The bytes that hexadecimal digits stand for; NULL for other text."})
      .lifted(Type::bytes(), from_hex);
}

}  // namespace weir
