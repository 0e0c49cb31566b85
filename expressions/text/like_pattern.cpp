#include "expressions/text/like_pattern.hpp"

#include <array>
#include <span>
#include <utility>

#include "core/ascii.hpp"
#include "core/errors.hpp"
#include "core/take.hpp"
#include "expressions/text/characters.hpp"

namespace weir {
namespace {

/// Reads the characters of a pattern, and tells which were escaped.
class PatternReader {
public:
  struct Token {
    std::string_view character;
    bool escaped;

    bool is(std::string_view special) const { return !escaped && character == special; }
  };

  PatternReader(std::string_view pattern, std::string_view escape, std::string_view specials)
      : pattern_{pattern}, rest_{pattern}, escape_{escape}, specials_{specials} {}

  bool done() const { return rest_.empty(); }

  bool take(std::string_view text) { return take_prefix(rest_, text); }

  Token next() {
    const bool escaped = !escape_.empty() && take(escape_);
    if (escaped && (done() || (!rest_.starts_with(escape_) && specials_.find(rest_.front()) == not_found))) {
      throw input_error("in the pattern {}, the escape character {} must be followed by itself or one of {}",
                        quoted_excerpt(pattern_), quoted_excerpt(escape_), specials_);
    }
    const std::string_view character = front_character(rest_);
    rest_.remove_prefix(character.size());
    return {character, escaped};
  }

private:
  std::string_view pattern_;
  std::string_view rest_;
  std::string_view escape_;
  std::string_view specials_;
};

/// After a `[`.
std::string_view take_named_class(PatternReader& reader) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 7> classes{{
      {":ALPHA:]", "a-zA-Z"},
      {":UPPER:]", "A-Z"},
      {":LOWER:]", "a-z"},
      {":DIGIT:]", "0-9"},
      {":ALNUM:]", "a-zA-Z0-9"},
      {":SPACE:]", " "},
      {":WHITESPACE:]", "\\s"},
  }};
  for (const auto& [name, members] : classes) {
    if (reader.take(name) || reader.take(ascii::lower(name))) return members;
  }
  return {};
}

}  // namespace

LikePattern::LikePattern(std::string_view pattern, std::string_view escape) {
  for (PatternReader reader{pattern, escape, "%_"}; !reader.done();) {
    const PatternReader::Token token = reader.next();
    if (token.is("%")) {
      segments_.emplace_back();
    } else if (token.is("_")) {
      segments_.back().add_wildcard();
    } else {
      segments_.back().add_character(token.character);
    }
  }
}

bool LikePattern::matches(std::string_view text) const {
  if (!segments_.front().take_front(text)) return false;
  if (segments_.size() == 1) return text.empty();
  // The earliest match of a segment leaves the most for those after it, so no other needs trying.
  for (const Segment& segment : std::span{segments_}.subspan(1, segments_.size() - 2)) {
    if (!segment.take_first_match(text)) return false;
  }
  return segments_.back().ends(text);
}

void LikePattern::Segment::add_wildcard() {
  if (is_plain() || !pieces.back().text.empty()) pieces.emplace_back();
  ++pieces.back().wildcards;
  ++characters;
}

void LikePattern::Segment::add_character(std::string_view character) {
  pieces.back().text += character;
  ++characters;
}

bool LikePattern::Segment::take_front(std::string_view& text) const {
  std::string_view rest = text;
  for (const Piece& piece : pieces) {
    for (size_t i = 0; i < piece.wildcards; ++i) {
      if (rest.empty()) return false;
      rest.remove_prefix(front_character(rest).size());
    }
    if (!rest.starts_with(piece.text)) return false;
    rest.remove_prefix(piece.text.size());
  }
  text = rest;
  return true;
}

bool LikePattern::Segment::take_first_match(std::string_view& text) const {
  while (true) {
    const size_t start = find_text(text, pieces.front().text);
    if (start == not_found) return false;
    text.remove_prefix(start + (is_plain() ? pieces.front().text.size() : 0));
    if (is_plain() || take_front(text)) return true;
    if (text.empty()) return false;
    text.remove_prefix(front_character(text).size());
  }
}

bool LikePattern::Segment::ends(std::string_view text) const {
  if (is_plain()) return text.ends_with(pieces.front().text);
  std::string_view tail = last_characters(text, characters);
  return take_front(tail);
}

std::string similar_to_regex(std::string_view pattern, std::string_view escape) {
  std::string regex = "\\A(?s:";
  bool in_class = false;
  for (PatternReader reader{pattern, escape, "[]()|^-+*_%?{}"}; !reader.done();) {
    const PatternReader::Token token = reader.next();
    const std::string_view members = token.is("[") && in_class ? take_named_class(reader) : "";
    if (!members.empty()) {
      regex += members;
    } else if (!in_class && (token.is("%") || token.is("_"))) {
      regex += token.is("%") ? ".*" : ".";
    } else {
      const bool literal = token.escaped || token.is("\\") || token.is("$") || token.is("&");
      if (literal && token.character.size() == 1 && !ascii::is_letter(token.character.front())) regex += '\\';
      regex += token.character;
      in_class = token.is("[") || (in_class && !token.is("]"));
    }
  }
  return regex + ")\\z";
}

}  // namespace weir
