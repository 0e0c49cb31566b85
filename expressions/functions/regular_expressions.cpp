#include <cstdint>
#include <vector>

#include "core/regex.hpp"
#include "expressions/functions/distinct_values.hpp"
#include "expressions/functions/families.hpp"
#include "expressions/functions/text_results.hpp"
#include "expressions/prepared.hpp"
#include "expressions/text/characters.hpp"

namespace weir {
namespace {

using Text = std::string_view;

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
      result.append_from_column(text.substr(copied, regex.match_begin() - copied));
      result.append(replacement);
      copied = regex.match_end();
    }
    result.append_from_column(text.substr(copied));
    return result.view();
  }
};

struct ExtractAll {
  Prepared<Regex> compiled;

  void operator()(std::span<const Column> inputs, const Selection& rows, ColumnBuilder& out) {
    SliceLists parts{out, inputs[0]};
    for (const RowIndex row : rows) {
      const Text text = inputs[0].at<StringRef>(row).view();
      Regex& regex = compiled.get(inputs[1].at<StringRef>(row).view());
      const int64_t group = inputs[2].at<int64_t>(row);
      if (!regex.has_group(group)) {
        out.set_null(row);
        continue;
      }
      for (bool found = regex.find(text); found; found = regex.find_next(text)) {
        const std::optional<Text> part = regex.group(text, group);
        part ? parts.add(*part) : parts.add_null();
      }
      parts.end_list(row);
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
    SliceLists maps{out, inputs[0]};
    for (const RowIndex row : rows) {
      read_pairs(inputs[0].at<StringRef>(row).view(),
                 pair_end_.get(inputs[1].at<StringRef>(row).view()).require_valid(),
                 key_end_.get(inputs[2].at<StringRef>(row).view()).require_valid());
      for (const Entry& entry : entries_) {
        maps.add(entry.key);
        maps.set_value(entry.value);
      }
      maps.end_list(row);
    }
  }

private:
  struct Entry {
    Text key;
    std::optional<Text> value;
  };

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

    entries_.clear();
    keys_.clear();
    for (const Text pair : pairs_) {
      if (find_separator(pair, key_end)) {
        value_of(pair.substr(0, key_end.match_begin())).emplace(pair.substr(key_end.match_end()));
      } else {
        value_of(pair).reset();
      }
    }
  }

  std::optional<Text>& value_of(Text key) {
    const auto [place, is_new] = keys_.add(key);
    if (is_new) entries_.emplace_back().key = key;
    return entries_[place].value;
  }

  Prepared<Regex> pair_end_;
  Prepared<Regex> key_end_;
  std::vector<Text> pairs_;
  DistinctValues<Text> keys_;
  std::vector<Entry> entries_;
};

ExprPtr resolve_str_to_map(CallSite& call) {
  call.default_text(1, ",");
  call.default_text(2, "=");
  return call.nullable().compute(Type::map(Type::string(), Type::string()), {.loop = ParseMap{}});
}

}  // namespace

void add_regular_expression_functions(FunctionRegistry& registry) {
  using param::integer, param::optional, param::text;
  registry.begin_family("Regular expressions");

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
}

}  // namespace weir
