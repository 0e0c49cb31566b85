#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace weir {

/// A pattern of LIKE. Matching never backtracks past a `%`.
class LikePattern {
public:
  /// `escape` is one character, or empty for none. Throws if it stands before anything but `%`, `_` or
  /// itself.
  LikePattern(std::string_view pattern, std::string_view escape);

  /// `text` must be padded as that of a column is.
  bool matches(std::string_view text) const;

private:
  /// So many `_`, then plain text.
  struct Piece {
    size_t wildcards = 0;
    std::string text;
  };

  /// What lies between two `%`.
  struct Segment {
    std::vector<Piece> pieces{1};
    size_t characters = 0;

    bool is_plain() const { return pieces.size() == 1; }
    void add_wildcard();
    void add_character(std::string_view character);
    /// These cut `text` to what follows the match.
    bool take_front(std::string_view& text) const;
    bool take_first_match(std::string_view& text) const;
    bool ends(std::string_view text) const;
  };

  std::vector<Segment> segments_{1};
};

/// The Java regular expression that finds what `pattern` of SIMILAR TO matches.
std::string similar_to_regex(std::string_view pattern, std::string_view escape);

}  // namespace weir
