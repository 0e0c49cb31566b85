#include "formats/text/charset.hpp"

#include <cstdint>

#include <iconv.h>
#include <utf8proc.h>

#include "core/ascii.hpp"
#include "core/errors.hpp"
#include "core/utf8.hpp"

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

void Transcoder::convert_input(bool is_last) {
  constexpr size_t widest_character = 4;
  output_.resize((input_.size() + 2) * widest_character);
  char* in = input_.data();
  char* out = output_.data();
  size_t in_left = input_.size();
  size_t out_left = output_.size();
  iconv(descriptor_.get(), &in, &in_left, &out, &out_left);
  if (is_last) iconv(descriptor_.get(), nullptr, nullptr, &out, &out_left);
  output_.resize(output_.size() - out_left);
  input_.erase(0, input_.size() - in_left);
}

bool Transcoder::try_convert(std::string_view text) {
  input_ = text;
  convert_input(true);
  return input_.empty();
}

std::string_view Transcoder::convert_part(std::string& text) {
  constexpr size_t longest_sequence = 8;
  input_.swap(text);
  convert_input(false);
  input_.swap(text);
  if (text.size() > longest_sequence)
    throw input_error("cannot convert {} from {} to {}", quoted_excerpt(text), from_, to_);
  return output_;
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

ByteStream transcoded(const std::string& charset, ByteStream text) {
  return
      [charset, text = std::move(text), to_utf8 = std::make_shared<Transcoder>(*Transcoder::to_utf8(charset)),
       unconverted = std::string{}, converted = std::string_view{}](std::span<char> bytes) mutable -> size_t {
        while (converted.empty()) {
          const size_t count = text(bytes);
          if (count == 0 && unconverted.empty()) return 0;
          if (count == 0) throw input_error("the end of the file is not {} text", charset);
          converted = to_utf8->convert_part(unconverted.append(bytes.data(), count));
        }
        const size_t count = converted.copy(bytes.data(), bytes.size());
        converted.remove_prefix(count);
        return count;
      };
}

std::string case_folded(std::string_view name) {
  if (utf8::is_ascii(name)) return ascii::lower(name);
  std::string folded;
  while (!name.empty()) {
    const utf8::Character character = utf8::first_character(name);
    utf8::append(folded, utf8proc_tolower(static_cast<utf8proc_int32_t>(character.code_point)));
    name.remove_prefix(character.bytes.size());
  }
  return folded;
}

}  // namespace weir
