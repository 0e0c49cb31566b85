#include "expressions/text/charset.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>

#include <iconv.h>

#include "core/ascii.hpp"
#include "core/errors.hpp"
#include "expressions/text/characters.hpp"

namespace weir {
namespace {

constexpr std::string_view big_endian_mark = "\xFE\xFF";
constexpr std::string_view little_endian_mark = "\xFF\xFE";

/// iconv reads options after a slash, and takes an empty name for the locale's.
bool is_plain_name(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](char c) {
    return ascii::is_letter(c) || ascii::is_digit(c) || c == '-' || c == '_';
  });
}

/// Where no byte order is named, iconv takes the machine's, and Java big-endian.
std::string iconv_name(std::string_view name) {
  std::string upper = ascii::upper(name);
  if (upper == "UTF-16" || upper == "UTF16") return "UTF-16BE";
  return upper == "UTF-32" || upper == "UTF32" ? "UTF-32BE" : upper;
}

}  // namespace

void Charset::Close::operator()(void* converter) const { iconv_close(converter); }

Charset::Converter Charset::open(const std::string& to, const std::string& from) {
  iconv_t converter = iconv_open(to.c_str(), from.c_str());
  return Converter{reinterpret_cast<intptr_t>(converter) == -1 ? nullptr : converter};
}

Charset::Charset(std::string_view name)
    : marks_order_{name.ends_with("16") && iconv_name(name) == "UTF-16BE"},
      unit_bytes_{iconv_name(name).starts_with("UTF-16") ? 2U : 1U} {
  if (is_plain_name(name)) {
    encoder_ = open(iconv_name(name), "UTF-8");
    decoder_ = open("UTF-8", iconv_name(name));
  }
  if (encoder_ == nullptr || decoder_ == nullptr) {
    throw input_error("unknown character set {}", quoted_excerpt(name))
        .hint("use a name such as 'UTF-8', 'UTF-16LE' or 'ISO-8859-1'");
  }
  if (marks_order_) little_endian_decoder_ = open("UTF-8", "UTF-16LE");
}

std::string_view Charset::encode(std::string_view text) {
  result_ = marks_order_ && !text.empty() ? big_endian_mark : "";
  while (!(text = convert(encoder_, text)).empty()) {
    convert(encoder_, "?");
    text.remove_prefix(front_character(text).size());
  }
  return result_;
}

std::string_view Charset::decode(std::string_view bytes) {
  result_.clear();
  const bool little_endian = marks_order_ && bytes.starts_with(little_endian_mark);
  if (little_endian || (marks_order_ && bytes.starts_with(big_endian_mark))) bytes.remove_prefix(2);
  const Converter& decoder = little_endian ? little_endian_decoder_ : decoder_;
  while (!(bytes = convert(decoder, bytes)).empty()) {
    result_ += "\uFFFD";
    bytes.remove_prefix(std::min(unit_bytes_, bytes.size()));
  }
  return result_;
}

std::string_view Charset::convert(const Converter& converter, std::string_view input) {
  // iconv does not write to its input, but predates `const`.
  auto* next = const_cast<char*>(input.data());  // NOLINT(cppcoreguidelines-pro-type-const-cast)
  size_t left = input.size();
  std::array<char, 512> chunk;
  const auto step = [&](char** from) {
    char* out = chunk.data();
    size_t room = chunk.size();
    const bool is_full = iconv(converter.get(), from, &left, &out, &room) == SIZE_MAX && errno == E2BIG;
    result_.append(chunk.data(), out);
    return is_full;
  };
  while (step(&next)) {
  }
  // Returns a character set with shift states to its initial one.
  step(nullptr);
  return input.substr(input.size() - left);
}

}  // namespace weir
