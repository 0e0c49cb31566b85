#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "formats/byte_stream.hpp"

namespace weir {

/// Converts text between UTF-8 and another encoding, with iconv. It serves one thread at a time.
class Transcoder {
public:
  /// These give nothing for UTF-8 itself, and throw if there is no such encoding.
  static std::optional<Transcoder> to_utf8(const std::string& charset);
  static std::optional<Transcoder> from_utf8(const std::string& charset);

  /// Valid until the next call. Throws if `text` cannot be converted.
  std::string_view convert(std::string_view text);

  /// Takes off the front of `text` and converts all but a last character that is cut off. Otherwise as
  /// `convert`, but the next call goes on where this one ended.
  std::string_view convert_part(std::string& text);

  /// Of a transcoder to UTF-8: whether line breaks, quotes and the usual delimiters are as in ASCII.
  bool extends_ascii();

private:
  struct Close {
    void operator()(void* descriptor) const;
  };

  Transcoder(const std::string& from, const std::string& to);
  bool try_convert(std::string_view text);
  /// Converts as much of `input_` as it can, and leaves the rest there.
  void convert_input(bool is_last);

  std::unique_ptr<void, Close> descriptor_;
  std::string from_;
  std::string to_;
  std::string input_;
  std::string output_;
};

/// `text`, which is in `charset`, as UTF-8.
ByteStream transcoded(const std::string& charset, ByteStream text);

/// In lower case, also beyond ASCII, for matching names.
std::string case_folded(std::string_view name);

}  // namespace weir
