#include "expressions/json/json_path.hpp"

#include <algorithm>
#include <utility>

#include "core/ascii.hpp"
#include "core/errors.hpp"
#include "core/number_text.hpp"
#include "core/take.hpp"

namespace weir {
namespace {

using Condition = JsonPath::Condition;
using Operator = Condition::Operator;

constexpr int max_nesting = 50;

Condition negate(Condition condition) { return {.op = Operator::negation, .parts = {std::move(condition)}}; }

/// After a mismatch it consumes the rest, so that every loop ends.
class PathParser {
public:
  explicit PathParser(std::string_view text) : text_{text}, rest_{ascii::trim(text)} {}

  std::optional<JsonPath> parse() {
    const bool is_lax = take_mode("lax ");
    if (!is_lax) take_mode("strict ");
    JsonPath result;
    if (!take("$") && !take("@") && !rest_.starts_with('[')) add_name(result, ".[( ");
    add_steps(result, ".[( ");
    result.is_lax = is_lax;
    return well_formed_ && rest_.empty() ? std::optional{std::move(result)} : std::nullopt;
  }

private:
  void require(bool condition) {
    if (condition) return;
    well_formed_ = false;
    rest_ = {};
  }

  Error unsupported(std::string_view what) const {
    return input_error("in the JSON path {}, {} is not supported", quoted_excerpt(text_), what);
  }

  bool take(std::string_view token) { return take_prefix(rest_, token); }

  bool take_spaced(std::string_view token) {
    rest_ = ascii::trim(rest_);
    return take(token);
  }

  bool take_mode(std::string_view mode) {
    if (!ascii::equal_ignoring_case(rest_.substr(0, mode.size()), mode)) return false;
    rest_ = ascii::trim(rest_.substr(mode.size()));
    return true;
  }

  std::string_view take_bytes(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::optional<int64_t> take_integer() {
    rest_ = ascii::trim(rest_);
    const std::string_view digits = take_bytes(rest_.find_first_not_of("-0123456789"));
    const std::optional<int64_t> value = parse_integer(digits);
    require(value || digits.empty());
    return value;
  }

  std::optional<std::string> take_string() {
    const char quote = take_spaced("'") ? '\'' : take("\"") ? '"' : '\0';
    if (quote == '\0') return std::nullopt;
    std::string text;
    while (!rest_.empty() && rest_.front() != quote) {
      take("\\");
      text += take_bytes(1);
    }
    require(take({&quote, 1}));
    return text;
  }

  /// A name that is not quoted ends at one of `name_ends`.
  void add_steps(JsonPath& path, std::string_view name_ends) {
    while (!path.counts) {
      if (take("[")) {
        path.steps.push_back(bracketed_step());
        require(take_spaced("]"));
      } else if (take(".")) {
        if (take(".")) path.steps.emplace_back(JsonPath::Descendants{});
        if (!rest_.starts_with('[')) add_name(path, name_ends);
      } else {
        return;
      }
    }
  }

  void add_name(JsonPath& path, std::string_view name_ends) {
    const std::string_view name = take_bytes(rest_.find_first_of(name_ends));
    require(!name.empty());
    if (take("(")) {
      if (name != "length" && name != "size")
        throw unsupported(fmt::format("the function {}", quoted_excerpt(name)));
      require(take_spaced(")"));
      path.counts = true;
    } else if (name == "*") {
      path.steps.emplace_back(JsonPath::Children{});
    } else {
      path.steps.emplace_back(JsonPath::Members{{std::string{name}}});
    }
  }

  JsonPath::Step bracketed_step() {
    if (take_spaced("*")) return JsonPath::Children{};
    if (take("?")) return JsonPath::Filter{std::make_shared<Condition>(simple_condition())};
    if (rest_.starts_with('\'') || rest_.starts_with('"'))
      return JsonPath::Members{list(&PathParser::take_string)};
    const std::string_view start = rest_;
    const std::optional<int64_t> from = take_integer();
    if (take_spaced(":")) return JsonPath::Range{from, take_integer()};
    rest_ = start;
    return JsonPath::Elements{list(&PathParser::take_integer)};
  }

  template <class Item>
  std::vector<Item> list(std::optional<Item> (PathParser::*take_item)()) {
    std::vector<Item> items;
    while (items.empty() || take_spaced(",")) {
      const std::optional<Item> item = (this->*take_item)();
      require(item.has_value());
      items.push_back(item.value_or(Item{}));
    }
    return items;
  }

  Condition alternatives() {
    Condition any{Operator::any};
    while (any.parts.empty() || take_spaced("||")) {
      Condition all{Operator::all};
      while (all.parts.empty() || take_spaced("&&")) all.parts.push_back(simple_condition());
      any.parts.push_back(std::move(all));
    }
    return any;
  }

  Condition simple_condition() {
    if (++nesting_ > max_nesting) throw unsupported(fmt::format("nesting more than {} deep", max_nesting));
    Condition condition{};
    if (take_spaced("!")) {
      condition = negate(simple_condition());
    } else if (take("(")) {
      condition = alternatives();
      require(take_spaced(")"));
    } else {
      condition = comparison();
    }
    --nesting_;
    return condition;
  }

  Condition comparison() {
    Condition::Operand left = operand();
    if (take_spaced("==")) return {.op = Operator::equal, .operands = {left, operand()}};
    if (take("!=")) return negate({.op = Operator::equal, .operands = {left, operand()}});
    if (take("<=")) return {.op = Operator::less_or_equal, .operands = {left, operand()}};
    if (take("<")) return {.op = Operator::less, .operands = {left, operand()}};
    if (take(">=")) return {.op = Operator::less_or_equal, .operands = {operand(), left}};
    if (take(">")) return {.op = Operator::less, .operands = {operand(), left}};

    if (!rest_.empty() && (rest_.front() == '=' || ascii::is_letter(rest_.front()))) {
      throw unsupported(fmt::format("the operator {}", quoted_excerpt(rest_.substr(0, rest_.find(' ')))));
    }
    return {.op = Operator::exists, .operands = {std::move(left)}};
  }

  Condition::Operand operand() {
    using Kind = JsonValue::Kind;
    if (std::optional<std::string> text = take_string())
      return Condition::Constant{Kind::string, std::move(*text)};
    if (rest_.starts_with('@') || rest_.starts_with('$')) {
      JsonPath path{.is_relative = take_bytes(1) == "@"};
      add_steps(path, ".[( )<>=!&|");
      return path;
    }
    const std::string word{take_bytes(rest_.find_first_of(" ),]<>=!&|"))};
    if (word == "true" || word == "false") return Condition::Constant{Kind::boolean, word};
    require(word == "null" || parse_double(word));
    return Condition::Constant{word == "null" ? Kind::null : Kind::number, word};
  }

  std::string_view text_;
  std::string_view rest_;
  bool well_formed_ = true;
  int nesting_ = 0;
};

}  // namespace

std::optional<JsonPath> JsonPath::parse(std::string_view text) { return PathParser{text}.parse(); }

}  // namespace weir
