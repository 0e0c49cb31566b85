#include "core/java_regex_syntax.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/ascii.hpp"
#include "core/errors.hpp"
#include "core/hex.hpp"
#include "core/take.hpp"
#include "core/utf16.hpp"
#include "core/utf8.hpp"

namespace weir {
namespace {

constexpr std::string_view malformed = "[z-a]";
constexpr int max_class_depth = 50;

/// Java's names for sets of characters, as members of a class.
constexpr std::array<std::pair<std::string_view, std::string_view>, 26> named_sets{{
    {"Lower", "[:lower:]"},
    {"Upper", "[:upper:]"},
    {"ASCII", "[:ascii:]"},
    {"Alpha", "[:alpha:]"},
    {"Digit", "[:digit:]"},
    {"Alnum", "[:alnum:]"},
    {"Punct", "[:punct:]"},
    {"Graph", "[:graph:]"},
    {"Print", "[:print:]"},
    {"Blank", "[:blank:]"},
    {"Cntrl", "[:cntrl:]"},
    {"XDigit", "[:xdigit:]"},
    {"Space", "[:space:]"},
    {"IsLetter", "\\p{L}"},
    {"IsDigit", "\\p{Nd}"},
    {"IsPunctuation", "\\p{P}"},
    {"IsControl", "\\p{Cc}"},
    {"javaLetter", "\\p{L}"},
    {"javaDigit", "\\p{Nd}"},
    {"javaLetterOrDigit", "\\p{L}\\p{Nd}"},
    {"javaLowerCase", "\\p{Lowercase}"},
    {"javaUpperCase", "\\p{Uppercase}"},
    {"InBasicLatin", "[:ascii:]"},
    {"InGreek", "\\x{370}-\\x{3FF}"},
    {"InCyrillic", "\\x{400}-\\x{4FF}"},
    {"InCJKUnifiedIdeographs", "\\x{4E00}-\\x{9FFF}"},
}};

std::string any_character_but(std::string_view set) { return fmt::format("(?:(?!{})(?s:.))", set); }

/// Java's word boundaries see the letters of every script, although its `\w` does not.
std::string word_boundary(bool wanted) {
  return fmt::format("(?(?<={0})(?{1}{0})|(?{2}{0}))", "[\\p{L}\\p{Nd}_]", wanted ? '!' : '=',
                     wanted ? '=' : '!');
}

/// The union of characters, ranges and nested classes.
struct Union {
  std::string members;
  std::vector<std::string> classes;

  std::string to_pattern() const {
    std::string pattern = members.empty() ? "(?!)" : "[" + members + "]";
    if (classes.empty()) return pattern;
    for (const std::string& nested : classes) pattern += "|" + nested;
    return "(?>" + pattern + ")";
  }
};

class Translator {
public:
  explicit Translator(std::string_view pattern) : rest_{pattern} {}

  std::string translate() {
    std::string out;
    while (!rest_.empty()) out += element();
    return unicode_classes_ ? "(*UCP)" + out : out;
  }

private:
  bool take(std::string_view text) { return take_prefix(rest_, text); }

  std::string_view take_bytes(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view take_character() {
    return rest_.empty() ? rest_ : take_bytes(utf8::first_character(rest_).bytes.size());
  }

  std::string_view take_until(std::string_view end) {
    const std::string_view taken = take_bytes(rest_.find(end));
    take(end);
    return taken;
  }

  std::string element() {
    if (take("(?")) return "(?" + flags();
    // PCRE2 would read a verb, and some verbs lift its limits.
    if (take("(*")) return std::string{malformed};
    if (take("[")) return character_class(0);
    if (take("\\b")) return word_boundary(true);
    if (take("\\B")) return word_boundary(false);
    if (starts_property()) return property().to_pattern();
    if (take("\\")) return escape();
    const std::string character{take_character()};
    return character.size() > 1 && ignores_ascii_case_only() ? "(?-i:" + character + ")" : character;
  }

  bool ignores_ascii_case_only() const { return ignores_case_ && !unicode_case_ && !unicode_classes_; }

  /// Drops the flags that PCRE2 lacks, or reads otherwise.
  std::string flags() {
    std::string kept;
    for (const char flag : take_bytes(rest_.find_first_not_of("idmsuxU-"))) {
      ignores_case_ = ignores_case_ || flag == 'i';
      unicode_case_ = unicode_case_ || flag == 'u';
      unicode_classes_ = unicode_classes_ || flag == 'U';
      if (flag != 'u' && flag != 'U' && flag != 'd') kept += flag;
    }
    return kept;
  }

  /// After a backslash.
  std::string escape() {
    if (take("Q")) return fmt::format("\\Q{}\\E", take_until("\\E"));
    if (take("u")) return fmt::format("\\x{{{:X}}}", escaped_code_point());
    if (take("0")) {
      const size_t most = !rest_.empty() && rest_.front() <= '3' ? 3 : 2;
      return fmt::format("\\o{{{}}}", take_bytes(std::min(rest_.find_first_not_of("01234567"), most)));
    }
    const std::string_view character = take_character();
    const bool only_in_pcre2 = character == "C" || character == "K" || character == "g";
    return only_in_pcre2 ? std::string{malformed} : fmt::format("\\{}", character);
  }

  uint32_t utf16_unit() {
    constexpr uint32_t invalid = 0xFFFFFF;
    return hex::parse(take_bytes(4), 4).value_or(invalid);
  }

  uint32_t escaped_code_point() {
    const uint32_t first = utf16_unit();
    if (!utf16::is_surrogate(first)) return first;
    const uint32_t second = utf16::is_high(first) && take("\\u") ? utf16_unit() : 0;
    if (!utf16::is_low(second)) {
      throw input_error("half of a surrogate pair is not supported").hint("write code points as \\x{1F600}");
    }
    return utf16::code_point_of(first, second);
  }

  bool starts_property() const { return rest_.starts_with("\\p") || rest_.starts_with("\\P"); }

  Union property() {
    const bool negated = take_bytes(2) == "\\P";
    const std::string members = members_of(take("{") ? take_until("}") : take_character());
    if (negated) return {.classes = {"[^" + members + "]"}};
    return {.members = members};
  }

  static std::string members_of(std::string_view name) {
    const auto* named = std::ranges::find(named_sets, name, [](const auto& set) { return set.first; });
    if (named != named_sets.end()) return std::string{named->second};
    for (const std::string_view prefix : {"Is", "gc=", "general_category="}) {
      if (name.starts_with(prefix)) return fmt::format("\\p{{{}}}", name.substr(prefix.size()));
    }
    return fmt::format("\\p{{{}}}", name);
  }

  /// After a `[`. PCRE2 has no nested classes and no `&&`, so they become alternatives and lookaheads.
  std::string character_class(int depth) {
    if (depth > max_class_depth) throw input_error("classes are nested more than {} deep", max_class_depth);
    const bool negated = take("^");
    std::string conditions;
    Union current{.members = take("]") ? "\\]" : ""};
    while (!take("]")) {
      if (rest_.empty()) return std::string{malformed};
      if (take("&&")) {
        conditions += "(?=" + std::exchange(current, {}).to_pattern() + ")";
      } else {
        add_member(current, depth);
      }
    }
    if (conditions.empty() && current.classes.empty()) return (negated ? "[^" : "[") + current.members + "]";
    const std::string set = "(?:" + conditions + current.to_pattern() + ")";
    return negated ? any_character_but(set) : set;
  }

  void add_member(Union& set, int depth) {
    if (take("[")) {
      set.classes.push_back(character_class(depth + 1));
      return;
    }
    const bool is_set = starts_property() || starts_shorthand();
    if (starts_property()) {
      const Union added = property();
      set.members += added.members;
      set.classes.insert(set.classes.end(), added.classes.begin(), added.classes.end());
    } else if (take("\\")) {
      set.members += escape();
    } else {
      // These would negate the class, or start a POSIX one.
      if (std::string_view{"^:.="}.find(rest_.front()) != std::string_view::npos) set.members += '\\';
      set.members += take_character();
    }
    // In Java, a hyphen after a set is itself.
    if (is_set && take("-")) set.members += "\\-";
  }

  bool starts_shorthand() const {
    return rest_.size() > 1 && rest_[0] == '\\' &&
           std::string_view{"dhsvw"}.find(ascii::to_lower(rest_[1])) != std::string_view::npos;
  }

  std::string_view rest_;
  bool ignores_case_ = false;
  bool unicode_case_ = false;
  bool unicode_classes_ = false;
};

}  // namespace

std::string java_regex_to_pcre2(std::string_view pattern) { return Translator{pattern}.translate(); }

}  // namespace weir
