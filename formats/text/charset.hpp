#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace weir {

/// Converts text between UTF-8 and another encoding, with iconv. It serves one thread at a time.
class Transcoder {
public:
  /// These give nothing for UTF-8 itself, and throw if there is no such encoding.
  static std::optional<Transcoder> to_utf8(const std::string& charset);
  static std::optional<Transcoder> from_utf8(const std::string& charset);

  /// Valid until the next call. Throws if `text` cannot be converted.
  std::string_view convert(std::string_view text);

  /// Of a transcoder to UTF-8: whether line breaks, quotes and the usual delimiters are as in ASCII.
  bool extends_ascii();

private:
  struct Close {
    void operator()(void* descriptor) const;
  };

  Transcoder(const std::string& from, const std::string& to);
  bool try_convert(std::string_view text);

  std::unique_ptr<void, Close> descriptor_;
  std::string from_;
  std::string to_;
  std::string input_;
  std::string output_;
};

}  // namespace weir
