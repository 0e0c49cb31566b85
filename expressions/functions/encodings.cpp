#include <cstdint>
#include <string>

#include "core/base64.hpp"
#include "core/errors.hpp"
#include "expressions/functions/families.hpp"
#include "expressions/functions/text_results.hpp"
#include "expressions/prepared.hpp"
#include "expressions/text/characters.hpp"
#include "expressions/text/charset.hpp"
#include "expressions/text/url.hpp"

namespace weir {
namespace {

using Text = std::string_view;

int32_t first_byte(Text text) { return text.empty() ? 0 : static_cast<int8_t>(text.front()); }

std::string latin1_character(int64_t code) {
  std::string character;
  if (code >= 0) utf8::append(character, static_cast<char32_t>(code % 256));
  return character;
}

struct ToBase64 {
  std::string digits;

  Text operator()(Text bytes) {
    digits.clear();
    append_base64(digits, bytes);
    return digits;
  }
};

struct FromBase64 {
  std::string bytes;
  std::string repaired;

  Text operator()(Text digits) {
    bytes.clear();
    if (!append_decoded_base64(bytes, digits)) throw input_error("{} is not base64", quoted_excerpt(digits));
    return as_valid_utf8(bytes, repaired);
  }
};

template <Text (Charset::*Convert)(Text)>
struct Recode {
  Prepared<Charset> charset;

  Text operator()(Text input, Text name) { return (charset.get(name).*Convert)(input); }
};

struct DecodeUrl {
  TextBuffer bytes;
  std::string repaired;

  std::optional<Text> operator()(Text text) {
    bytes.clear();
    if (!append_url_decoded(bytes, text)) return std::nullopt;
    return as_valid_utf8(bytes.view(), repaired);
  }
};

std::optional<Slice> as_slice(const std::optional<Text>& part) {
  return part ? std::optional{Slice{*part}} : std::nullopt;
}

}  // namespace

void add_encoding_functions(FunctionRegistry& registry) {
  using param::binary, param::text;
  registry.begin_family("Encodings and URLs");

  registry.add({"ASCII", "ASCII(s)", "The code of the first character, if that is ASCII."})
      .lifted(first_byte);
  registry.add({"CHR", "CHR(n)", "The character with the code `n` modulo 256."})
      .nullable()
      .lifted(latin1_character);
  registry.add({"TO_BASE64", "TO_BASE64(s)", "Text or bytes in base64."})
      .lifted(ToBase64{})
      .lifted({binary}, Type::string(), ToBase64{});
  registry.add({"FROM_BASE64", "FROM_BASE64(s)", "The text that base64 stands for."})
      .fallible()
      .lifted(FromBase64{})
      .lifted({binary}, Type::string(), FromBase64{});
  registry.add({"ENCODE", "ENCODE(s, charset)", "The bytes of `s` in a character set such as 'UTF-16LE'."})
      .fallible()
      .lifted(Type::bytes(), Recode<&Charset::encode>{});
  registry.add({"DECODE", "DECODE(bytes, charset)", "The text that `bytes` stand for in a character set."})
      .fallible()
      .lifted({binary, text}, Type::string(), Recode<&Charset::decode>{});
  registry.add({"URL_ENCODE", "URL_ENCODE(s)", "`s` as HTML forms encode it."})
      .nullable()
      .lifted(building<append_url_encoded>());
  registry.add({"URL_DECODE", "URL_DECODE(s)", "The reverse of URL_ENCODE; NULL if `s` is malformed."})
      .lifted(DecodeUrl{});
  registry
      .add({"PARSE_URL", "PARSE_URL(url, part[, key])",
            "The 'PROTOCOL', 'AUTHORITY', 'USERINFO', 'HOST', 'FILE', 'PATH', 'QUERY' or 'REF', or the value "
            "of `key` in the 'QUERY'."})
      .lifted([](Text url, Text name) { return as_slice(url_part(url, name)); })
      .lifted([](Text url, Text name, Text key) {
        return name == "QUERY" ? as_slice(url_parameter(url, key)) : std::nullopt;
      });
}

}  // namespace weir
