#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace weir {

/// A Java regular expression, compiled to machine code, with its latest match. For one thread at a time.
class Regex {
public:
  /// A malformed pattern makes a `Regex` with a `problem`, because most functions give NULL for it. Throws if
  /// the pattern is good Java but beyond PCRE2.
  explicit Regex(std::string_view pattern);
  Regex(Regex&&) noexcept;
  Regex& operator=(Regex&&) noexcept;
  Regex(const Regex&) = delete;
  Regex& operator=(const Regex&) = delete;
  ~Regex();

  bool is_valid() const { return problem_.empty(); }
  /// Throws what is wrong with a malformed pattern.
  Regex& require_valid();
  /// Whether `group` exists. Group 0 is the whole match.
  bool has_group(int64_t group) const {
    return is_valid() && group >= 0 && std::cmp_less_equal(group, group_count_);
  }

  /// Whether all of `text` matches. Every search needs a valid pattern, and throws if it backtracks too much.
  bool matches(std::string_view text);
  /// Looks for the first match.
  bool find(std::string_view text);
  /// Looks for the match that follows the latest one, which was in the same `text`.
  bool find_next(std::string_view text);

  /// A part of the text of the latest match; nothing if the group took no part in it.
  std::optional<std::string_view> group(std::string_view text, size_t group) const;
  size_t match_begin() const { return offsets_[0]; }
  size_t match_end() const { return offsets_[1]; }

private:
  struct Program;

  bool find_from(std::string_view text, size_t from, uint32_t options);

  std::string pattern_;
  std::string problem_;
  std::unique_ptr<Program> program_;
  const size_t* offsets_ = nullptr;
  uint32_t group_count_ = 0;
};

}  // namespace weir
