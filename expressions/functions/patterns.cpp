#include <algorithm>
#include <utility>

#include "core/ascii.hpp"
#include "core/number_text.hpp"
#include "core/regex.hpp"
#include "expressions/functions/families.hpp"
#include "expressions/prepared.hpp"
#include "expressions/text/case_mapping.hpp"
#include "expressions/text/characters.hpp"
#include "expressions/text/like_pattern.hpp"

namespace weir {
namespace {

using Text = std::string_view;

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

template <bool (*Test)(char32_t), bool (*AsciiTest)(char)>
bool consists_of(std::optional<Text> text) {
  if (!text || text->empty()) return false;
  if (utf8::is_ascii(*text)) return std::ranges::all_of(*text, [](char c) { return AsciiTest(c); });
  bool all = true;
  for_each_character(*text,
                     [&](Text character) { all = all && Test(utf8::first_character(character).code_point); });
  return all;
}

/// As Java reads a double, or an integer in the digits of any script.
bool is_number(std::optional<Text> text) {
  Text number = ascii::trim(text.value_or(""));
  if (number.size() > 1 && Text{"dDfF"}.find(number.back()) != not_found) number.remove_suffix(1);
  return parse_double(number) || consists_of<is_decimal_digit, ascii::is_digit>(text);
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
  using param::numeric, param::optional, param::text;
  registry.begin_family("Patterns");

  registry
      .add({"LIKE", "s [NOT] LIKE pattern [ESCAPE c]",
            "Whether `s` matches, with `%` for any characters and `_` for one."})
      .overload({text, text, optional(text)}, resolve_like);
  registry
      .add({"SIMILAR TO", "s [NOT] SIMILAR TO pattern [ESCAPE c]",
            "As LIKE, with classes, alternatives and repetition."})
      .fallible()
      .overload({text, text, optional(text)}, resolve_similar);
  registry.add({"IS_ALPHA", "IS_ALPHA(s)", "Whether `s` is one or more letters."})
      .lifted(consists_of<is_letter, ascii::is_letter>)
      .overload({numeric}, true_for([](const Type&) { return false; }));
  registry.add({"IS_DIGIT", "IS_DIGIT(s)", "Whether `s` is one or more digits."})
      .lifted(consists_of<is_decimal_digit, ascii::is_digit>)
      .overload({numeric}, true_for([](const Type& type) { return type.is_integer(); }));
  registry.add({"IS_DECIMAL", "IS_DECIMAL(s)", "Whether `s` reads as a number."})
      .lifted(is_number)
      .overload({numeric}, true_for([](const Type& type) { return !type.is(TypeKind::decimal); }));
}

}  // namespace weir
