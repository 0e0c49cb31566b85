#include "weir/error.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/secrets.hpp"
#include "core/utf8.hpp"

namespace weir {
namespace {

/// Of a longer line, only this much is shown on either side of the caret.
constexpr size_t context_bytes = 100;

std::string shown(std::string_view code) {
  std::string text{code};
  std::ranges::replace(text, '\t', ' ');
  return printable(text);
}

size_t character_start(std::string_view text, size_t position) {
  while (position > 0 && position < text.size() && !utf8::starts_character(text[position])) --position;
  return position;
}

/// The place of `span`, its first line, and carets under it.
std::string excerpt(const Span& span, std::string_view label) {
  const std::string_view text = span.script->text;
  const size_t begin = std::min<size_t>(span.begin, text.size());
  const std::string_view before = text.substr(0, begin);
  const size_t line_start = before.rfind('\n') + 1;
  const size_t line_end = std::min(text.find_first_of("\r\n", begin), text.size());
  const size_t first = character_start(text, std::max(line_start + context_bytes, begin) - context_bytes);
  const size_t last = character_start(text, std::min(line_end, begin + context_bytes));
  const size_t end = std::clamp<size_t>(span.end, begin, std::max(begin, last));

  const std::string masked = mask_secrets(text, first, std::max(begin, last));
  const auto part = [&](size_t from, size_t to) {
    return shown(std::string_view{masked}.substr(from - first, to - from));
  };

  const std::string line = std::to_string(std::ranges::count(before, '\n') + 1);
  const size_t column = utf8::length(before.substr(line_start)) + 1;
  const std::string margin(line.size(), ' ');
  const std::string indent(utf8::display_width(part(first, begin)), ' ');
  const std::string carets(std::max<size_t>(utf8::display_width(part(begin, end)), 1), '^');
  return fmt::format("{0}--> {1}:{2}:{3}\n{2} | {4}\n{0} | {5}{6}{7}{8}\n", margin,
                     printable(span.script->name), line, column, part(first, last), indent, carets,
                     label.empty() ? "" : " ", printable(label));
}

}  // namespace

std::string_view Span::text() const {
  return known() ? std::string_view{script->text}.substr(begin, end - begin) : std::string_view{};
}

Error::Error(std::string message, Cause cause) : message_{std::move(message)}, cause_{cause} {}

Error Error::at(Span span) && {
  if (!span_.known()) span_ = std::move(span);
  return std::move(*this);
}

Error Error::also(Span span, std::string text) && {
  if (span.known()) labels_.push_back({std::move(span), std::move(text)});
  return std::move(*this);
}

Error Error::hint(std::string text) && {
  if (!text.empty()) hint_ = std::move(text);
  return std::move(*this);
}

Error Error::within(std::string_view place) && {
  message_ = fmt::format("{}: {}", place, message_);
  return std::move(*this);
}

std::string Error::report() const {
  std::string text = fmt::format("error: {}\n", printable(message_));
  if (span_.known()) text += excerpt(span_, "");
  for (const Label& label : labels_) text += excerpt(label.span, label.text);
  if (!hint_.empty()) text += fmt::format("hint: {}\n", printable(hint_));
  return text;
}

}  // namespace weir
