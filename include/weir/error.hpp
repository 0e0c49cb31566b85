#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace weir {

/// SQL text, with the name that messages call it by.
struct Script {
  std::string name;
  std::string text;
};

/// A stretch of a script. It keeps the script alive, so a running job can still point at its SQL.
struct Span {
  std::shared_ptr<const Script> script;
  uint32_t begin = 0;
  uint32_t end = 0;

  bool known() const { return script != nullptr; }
  std::string_view text() const;
  /// From the start of this span to the end of `last`.
  Span through(const Span& last) const { return {script, begin, last.end}; }
};

/// The one exception that weir throws: what went wrong, where, and what to do about it.
///
///     throw Error{"unknown column `ammount`"}.at(span).hint("did you mean `amount`?");
class Error : public std::exception {
public:
  enum class Cause : uint8_t {
    /// The SQL, an option or the data is at fault, so trying again would fail again.
    input,
    /// A server, a disk or the network is at fault, and may recover.
    environment,
  };

  struct Label {
    Span span;
    std::string text;
  };

  explicit Error(std::string message, Cause cause = Cause::input);

  /// Points at the cause, unless an inner handler already did.
  Error at(Span span) &&;
  /// Points at another place that explains the cause.
  Error also(Span span, std::string text) &&;
  Error hint(std::string text) &&;
  /// Puts "`place`: " before the message.
  Error within(std::string_view place) &&;

  const char* what() const noexcept override { return message_.c_str(); }
  Cause cause() const { return cause_; }
  const Span& span() const { return span_; }
  const std::vector<Label>& labels() const { return labels_; }
  const std::string& hint() const { return hint_; }

  /// The message, the SQL lines with carets, and the hint. Control characters are escaped.
  std::string report() const;

private:
  std::string message_;
  Cause cause_;
  Span span_;
  std::vector<Label> labels_;
  std::string hint_;
};

}  // namespace weir
