#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace weir {

/// Converts between UTF-8 and another character set, as Java does. A result is valid until the next call.
class Charset {
public:
  /// Throws if there is no such character set.
  explicit Charset(std::string_view name);

  /// What the character set lacks becomes `?`.
  std::string_view encode(std::string_view text);
  /// What is malformed becomes U+FFFD.
  std::string_view decode(std::string_view bytes);

private:
  struct Close {
    void operator()(void* converter) const;
  };
  using Converter = std::unique_ptr<void, Close>;

  static Converter open(const std::string& to, const std::string& from);
  /// Appends to `result_`, and returns the input from the first character that does not convert.
  std::string_view convert(const Converter& converter, std::string_view input);

  /// UTF-16 with no byte order in its name has a mark for it.
  bool marks_order_;
  size_t unit_bytes_;
  Converter encoder_;
  Converter decoder_;
  Converter little_endian_decoder_;
  std::string result_;
};

}  // namespace weir
