#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "expressions/text/text_buffer.hpp"
#include "weir/column.hpp"

namespace weir {

/// A format of `java.util.Formatter`, in the root locale.
class JavaFormat {
public:
  /// One `%` directive, and the text before it.
  struct Directive {
    std::string text_before;
    size_t argument = 0;
    std::string flags;
    size_t width = 0;
    std::optional<int> precision;
    /// In lower case; 0 after the last directive.
    char conversion = 0;
    bool upper_case = false;

    bool has(char flag) const { return flags.find(flag) != std::string::npos; }
  };

  /// Throws for the conversions of dates and hash codes.
  explicit JavaFormat(std::string_view format);

  /// `arguments` are booleans, numbers or text. False if the format is malformed, or does not suit them.
  [[nodiscard]] bool append(TextBuffer& out, std::span<const Column> arguments, RowIndex row);

private:
  bool append_value(TextBuffer& out, const Directive& directive, const Column& argument, RowIndex row);

  std::vector<Directive> directives_;
  bool well_formed_ = true;
  std::string value_;
};

}  // namespace weir
