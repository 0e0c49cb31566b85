#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "core/ascii.hpp"
#include "core/number_text.hpp"
#include "core/regex.hpp"
#include "expressions/functions/families.hpp"
#include "expressions/functions/text_results.hpp"
#include "expressions/prepared.hpp"
#include "expressions/text/case_mapping.hpp"
#include "expressions/text/characters.hpp"
#include "expressions/text/like_pattern.hpp"

namespace weir {
namespace {

using Text = std::string_view;
using Texts = std::vector<std::optional<Text>>;

/// Empty if there is no ESCAPE clause.
std::string escape_of(const CallSite& call) {
  if (call.size() < 3) return {};
  std::optional<std::string> escape = call.constant_text(2);
  if (!escape || utf8::length(*escape) != 1) throw call.error(2, "ESCAPE takes one constant character");
  return std::move(*escape);
}

/// With no ESCAPE clause, Flink takes a backslash for one, except in a constant pattern that has no `_`.
Text default_escape(Text pattern, bool is_constant) {
  if (is_constant && pattern.find('_') == not_found) return {};
  for (size_t i = 0; (i = pattern.find('\\', i)) != not_found; i += 2) {
    if (pattern.substr(i + 1, 1).find_first_of("%_\\") == not_found) return {};
  }
  return "\\";
}

ExprPtr resolve_like(CallSite& call) {
  const std::optional<std::string> constant = call.constant_text(1);
  const auto compile = [escape = escape_of(call), is_constant = constant.has_value()](Text pattern) {
    return LikePattern{pattern, escape.empty() ? default_escape(pattern, is_constant) : escape};
  };
  if (constant)
    return call.lift(Type::boolean(), [like = compile(*constant)](Text text) { return like.matches(text); },
                     {0});
  return call.fallible(call.size() == 3)
      .lift(Type::boolean(),
            [compile, like = Prepared<LikePattern>{}](Text text, Text pattern) mutable {
              return like.get(pattern, compile).matches(text);
            },
            {0, 1});
}

ExprPtr resolve_similar(CallSite& call) {
  const auto compile = [escape = escape_of(call)](Text pattern) {
    return std::move(Regex{similar_to_regex(pattern, escape)}.require_valid());
  };
  return call.lift(Type::boolean(),
                   [compile, regex = Prepared<Regex>{}](Text text, Text pattern) mutable {
                     return regex.get(pattern, compile).find(text);
                   },
                   {0, 1});
}

/// Gives `Apply` the compiled pattern in place of its text. A malformed pattern gives NULL.
template <auto Apply>
auto with_regex() {
  return []<class Result, class... Rest>(Result (*)(Text, Regex&, Rest...)) {
    return [compiled = Prepared<Regex>{}](Text text, Text pattern, Rest... rest) mutable {
      Regex& regex = compiled.get(pattern);
      return regex.is_valid() ? Apply(text, regex, rest...) : std::nullopt;
    };
  }(Apply);
}

std::optional<int32_t> count_matches(Text text, Regex& regex) {
  int32_t count = 0;
  for (bool found = regex.find(text); found; found = regex.find_next(text)) ++count;
  return count;
}

std::optional<int32_t> match_position(Text text, Regex& regex) {
  return regex.find(text) ? static_cast<int32_t>(utf16::length(text.substr(0, regex.match_begin()))) + 1 : 0;
}

std::optional<Slice> extract_group(Text text, Regex& regex, int64_t group) {
  if (!regex.has_group(group) || !regex.find(text)) return std::nullopt;
  const std::optional<Text> part = regex.group(text, group);
  return part ? std::optional{Slice{*part}} : std::nullopt;
}

ExprPtr resolve_extract(CallSite& call) {
  call.default_integer(2, 0);
  return call.lift(Type::string(), with_regex<extract_group>());
}

struct Contains {
  Prepared<Regex> compiled;

  bool operator()(Text text, Text pattern) {
    Regex& regex = compiled.get(pattern);
    return !pattern.empty() && regex.is_valid() && regex.find(text);
  }
};

struct ReplaceMatches {
  Prepared<Regex> compiled;
  TextBuffer result;

  std::optional<Text> operator()(Text text, Text pattern, Text replacement) {
    Regex& regex = compiled.get(pattern);
    if (!regex.is_valid()) return std::nullopt;
    result.clear();
    size_t copied = 0;
    for (bool found = regex.find(text); found; found = regex.find_next(text)) {
      result.append(text.substr(copied, regex.match_begin() - copied));
      result.append(replacement);
      copied = regex.match_end();
    }
    result.append(text.substr(copied));
    return result.view();
  }
};

struct ExtractAll {
  Prepared<Regex> compiled;
  Texts parts;

  void operator()(std::span<const Column> inputs, const Selection& rows, ColumnBuilder& out) {
    for (const RowIndex row : rows) {
      const Text text = inputs[0].at<StringRef>(row).view();
      Regex& regex = compiled.get(inputs[1].at<StringRef>(row).view());
      const int64_t group = inputs[2].at<int64_t>(row);
      if (!regex.has_group(group)) {
        out.set_null(row);
        continue;
      }
      parts.clear();
      for (bool found = regex.find(text); found; found = regex.find_next(text))
        parts.push_back(regex.group(text, group));
      set_text_array(out, row, parts);
    }
  }
};

ExprPtr resolve_extract_all(CallSite& call) {
  call.default_integer(2, 1);
  return call.compute(Type::array(Type::string()), {.loop = ExtractAll{}, .gives_null = true});
}

class ParseMap {
public:
  void operator()(std::span<const Column> inputs, const Selection& rows, ColumnBuilder& out) {
    for (const RowIndex row : rows) {
      read_pairs(inputs[0].at<StringRef>(row).view(),
                 pair_end_.get(inputs[1].at<StringRef>(row).view()).require_valid(),
                 key_end_.get(inputs[2].at<StringRef>(row).view()).require_valid());
      const ListRef entries = out.set_list(row, static_cast<RowIndex>(keys_.size()));
      set_texts(out.child(0), entries.first, keys_);
      set_texts(out.child(1), entries.first, values_);
    }
  }

private:
  /// As Java splits a string: an empty match at the start does not count.
  static bool find_separator(Text text, Regex& separator) {
    return separator.find(text) && (separator.match_end() > 0 || separator.find_next(text));
  }

  void read_pairs(Text text, Regex& pair_end, Regex& key_end) {
    pairs_.clear();
    size_t start = 0;
    for (bool found = find_separator(text, pair_end); found; found = pair_end.find_next(text)) {
      pairs_.push_back(text.substr(start, pair_end.match_begin() - start));
      start = pair_end.match_end();
    }
    pairs_.push_back(text.substr(start));
    while (!pairs_.empty() && pairs_.back().empty()) pairs_.pop_back();

    keys_.clear();
    values_.clear();
    positions_.clear();
    for (const Text pair : pairs_) {
      if (find_separator(pair, key_end)) {
        put(pair.substr(0, key_end.match_begin()), pair.substr(key_end.match_end()));
      } else {
        put(pair, std::nullopt);
      }
    }
  }

  void put(Text key, std::optional<Text> value) {
    const auto [entry, is_new] = positions_.try_emplace(key, keys_.size());
    if (is_new) {
      keys_.emplace_back(key);
      values_.emplace_back();
    }
    values_[entry->second] = value;
  }

  Prepared<Regex> pair_end_;
  Prepared<Regex> key_end_;
  std::vector<Text> pairs_;
  Texts keys_;
  Texts values_;
  boost::unordered_flat_map<Text, size_t> positions_;
};

ExprPtr resolve_str_to_map(CallSite& call) {
  call.default_text(1, ",");
  call.default_text(2, "=");
  return call.nullable().compute(Type::map(Type::string(), Type::string()), {.loop = ParseMap{}});
}

template <bool (*Test)(char32_t)>
bool consists_of(std::optional<Text> text) {
  if (!text || text->empty()) return false;
  bool all = true;
  for_each_character(*text,
                     [&](Text character) { all = all && Test(utf8::first_character(character).code_point); });
  return all;
}

/// As `Double.parseDouble` reads it.
bool is_number(std::optional<Text> text) {
  Text number = ascii::trim(text.value_or(""));
  if (number.size() > 1 && Text{"dDfF"}.find(number.back()) != not_found) number.remove_suffix(1);
  return parse_double(number).has_value();
}

/// For an argument that is a number already, the answer follows from its type.
Resolver true_for(bool (*is_wanted)(const Type&)) {
  return [is_wanted](CallSite& call) {
    if (is_wanted(call.type(0))) return call.call("IS NOT NULL", call.arguments());
    return literal(constant<bool>(Type::boolean().not_null(), false), call.span());
  };
}

}  // namespace

void add_pattern_functions(FunctionRegistry& registry) {
  using param::integer, param::numeric, param::optional, param::text;
  registry.begin_family("Patterns and regular expressions");

  registry
      .add({"LIKE", "s [NOT] LIKE pattern [ESCAPE c]",
            "Whether `s` matches, with `%` for any characters and `_` for one."})
      .overload({text, text, optional(text)}, resolve_like);
  registry
      .add({"SIMILAR TO", "s [NOT] SIMILAR TO pattern [ESCAPE c]",
            "As LIKE, with classes, alternatives and repetition."})
      .fallible()
      .overload({text, text, optional(text)}, resolve_similar);
  registry.add({"REGEXP", "REGEXP(s, regex)", "Whether a part of `s` matches a Java regular expression."})
      .fallible()
      .lifted(Contains{});
  registry.add({"REGEXP_COUNT", "REGEXP_COUNT(s, regex)", "The number of matches."})
      .fallible()
      .lifted(with_regex<count_matches>());
  registry
      .add({"REGEXP_INSTR", "REGEXP_INSTR(s, regex)",
            "Where the first match starts, counting from 1; 0 if nowhere."})
      .fallible()
      .lifted(with_regex<match_position>());
  registry.add({"REGEXP_SUBSTR", "REGEXP_SUBSTR(s, regex)", "The first match."})
      .fallible()
      .overload({text, text}, resolve_extract);
  registry
      .add({"REGEXP_EXTRACT", "REGEXP_EXTRACT(s, regex[, group])",
            "A group of the first match, or all of it."})
      .fallible()
      .overload({text, text, optional(integer)}, resolve_extract);
  registry
      .add({"REGEXP_EXTRACT_ALL", "REGEXP_EXTRACT_ALL(s, regex[, group])",
            "A group, by default the first, of each match."})
      .fallible()
      .overload({text, text, optional(integer)}, resolve_extract_all);
  registry
      .add({"REGEXP_REPLACE", "REGEXP_REPLACE(s, regex, text)",
            "`s` with `text`, taken literally, in place of each match."})
      .fallible()
      .lifted(ReplaceMatches{});
  registry
      .add({"STR_TO_MAP", "STR_TO_MAP(s[, pair_regex, key_regex])",
            "The map that `s` lists, by default as `a=1,b=2`."})
      .fallible()
      .overload({text, optional(text), optional(text)}, resolve_str_to_map);
  registry.add({"IS_ALPHA", "IS_ALPHA(s)", "Whether `s` is one or more letters."})
      .lifted(consists_of<is_letter>)
      .overload({numeric}, true_for([](const Type&) { return false; }));
  registry.add({"IS_DIGIT", "IS_DIGIT(s)", "Whether `s` is one or more digits."})
      .lifted(consists_of<is_decimal_digit>)
      .overload({numeric}, true_for([](const Type& type) { return type.is_integer(); }));
  registry.add({"IS_DECIMAL", "IS_DECIMAL(s)", "Whether `s` reads as a number."})
      .lifted(is_number)
      .overload({numeric}, true_for([](const Type& type) { return !type.is(TypeKind::decimal); }));
}

}  // namespace weir
