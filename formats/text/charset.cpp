#include "formats/text/charset.hpp"

#include <cstdint>

#include <iconv.h>

#include "core/ascii.hpp"
#include "core/errors.hpp"

namespace weir {
namespace {

bool is_utf8(std::string_view charset) {
  return ascii::equal_ignoring_case(charset, "UTF-8") || ascii::equal_ignoring_case(charset, "UTF8");
}

}  // namespace

void Transcoder::Close::operator()(void* descriptor) const { iconv_close(descriptor); }

Transcoder::Transcoder(const std::string& from, const std::string& to) : from_{from}, to_{to} {
  iconv_t descriptor = iconv_open(to.c_str(), from.c_str());
  if (reinterpret_cast<intptr_t>(descriptor) == -1) {
    throw input_error("unknown charset {}", quoted_excerpt(is_utf8(from) ? to : from));
  }
  descriptor_.reset(descriptor);
}

std::optional<Transcoder> Transcoder::to_utf8(const std::string& charset) {
  return is_utf8(charset) ? std::nullopt : std::optional{Transcoder{charset, "UTF-8"}};
}

std::optional<Transcoder> Transcoder::from_utf8(const std::string& charset) {
  return is_utf8(charset) ? std::nullopt : std::optional{Transcoder{"UTF-8", charset}};
}

bool Transcoder::try_convert(std::string_view text) {
  constexpr size_t widest_character = 4;
  input_ = text;
  output_.resize((text.size() + 2) * widest_character);
  char* in = input_.data();
  char* out = output_.data();
  size_t in_left = input_.size();
  size_t out_left = output_.size();
  iconv(descriptor_.get(), &in, &in_left, &out, &out_left);
  iconv(descriptor_.get(), nullptr, nullptr, &out, &out_left);
  output_.resize(output_.size() - out_left);
  return in_left == 0;
}

std::string_view Transcoder::convert(std::string_view text) {
  if (!try_convert(text))
    throw input_error("cannot convert {} from {} to {}", quoted_excerpt(text), from_, to_);
  return output_;
}

bool Transcoder::extends_ascii() {
  constexpr std::string_view separators = ",;\t\"'\r\n";
  return try_convert(separators) && output_ == separators;
}

}  // namespace weir
