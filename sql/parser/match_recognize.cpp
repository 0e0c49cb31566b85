#include <limits>

#include "sql/parser/grammar.hpp"

namespace weir::parser {
namespace {

using syntax::MatchRecognize;
using syntax::Pattern;

Pattern parse_alternation(Tokens& tokens);

int32_t parse_repeats(Tokens& tokens, int32_t least) {
  return static_cast<int32_t>(
      parse_count(tokens, "a number of repeats", least, std::numeric_limits<int32_t>::max()));
}

/// What follows the brace of `{n}`, `{n,}`, `{n,m}` or `{,m}`.
void parse_repeat_range(Tokens& tokens, Pattern& pattern) {
  pattern.min_repeats = tokens.at(",") ? 0 : parse_repeats(tokens, 0);
  pattern.max_repeats = pattern.min_repeats;
  if (tokens.accept(",")) {
    pattern.max_repeats.reset();
    if (!tokens.at("}")) pattern.max_repeats = parse_repeats(tokens, pattern.min_repeats);
  }
  tokens.expect("}");
}

void accept_quantifier(Tokens& tokens, Pattern& pattern) {
  const auto quantifier = tokens.accept_any({"*", "+", "?", "{"});
  if (!quantifier) return;
  if (quantifier == "{") {
    parse_repeat_range(tokens, pattern);
  } else {
    pattern.min_repeats = quantifier == "+" ? 1 : 0;
    if (quantifier != "?") pattern.max_repeats.reset();
  }
  pattern.reluctant = tokens.accept("?");
}

Pattern parse_factor(Tokens& tokens) {
  const Span start = tokens.here();
  if (tokens.at_any({"PERMUTE (", "^", "$", "{ -"})) {
    throw unsupported("PERMUTE, anchors or exclusions in a pattern", start);
  }
  Pattern pattern;
  if (tokens.accept("(")) {
    pattern = parse_alternation(tokens);
    tokens.expect(")");
  } else {
    pattern.variable = parse_identifier(tokens);
  }
  if (!tokens.at("{ -")) accept_quantifier(tokens, pattern);
  pattern.span = tokens.since(start);
  return pattern;
}

Pattern parse_sequence(Tokens& tokens) {
  const Span start = tokens.here();
  Pattern sequence{.kind = Pattern::Kind::sequence, .parts = {parse_factor(tokens)}};
  while (!tokens.at_any({")", "|"})) sequence.parts.push_back(parse_factor(tokens));
  sequence.span = tokens.since(start);
  return sequence;
}

/// Always a sequence, so that a quantifier after its parenthesis overwrites none inside.
Pattern parse_alternation(Tokens& tokens) {
  const Tokens::Nesting nesting{tokens};
  Pattern first = parse_sequence(tokens);
  if (!tokens.at("|")) return first;
  Pattern alternation{.kind = Pattern::Kind::alternation, .span = first.span};
  alternation.parts.push_back(std::move(first));
  while (tokens.accept("|")) alternation.parts.push_back(parse_sequence(tokens));
  const Span span = alternation.span = tokens.since(alternation.span);
  return {.kind = Pattern::Kind::sequence, .parts = {std::move(alternation)}, .span = span};
}

syntax::SelectItem parse_measure(Tokens& tokens) {
  syntax::ExpressionPtr value = parse_expression(tokens);
  tokens.expect("AS");
  return {std::move(value), parse_identifier(tokens)};
}

/// What follows AFTER.
void parse_skip(Tokens& tokens, MatchRecognize& match) {
  using Skip = MatchRecognize::Skip;
  tokens.expect("MATCH SKIP");
  if (tokens.expect_any({"TO", "PAST"}) == "PAST") {
    tokens.expect("LAST ROW");
    match.skip = Skip::past_last_row;
  } else if (!tokens.accept("NEXT ROW")) {
    match.skip = tokens.accept_any({"FIRST", "LAST"}) == "FIRST" ? Skip::to_first : Skip::to_last;
    match.skip_target = parse_identifier(tokens);
  }
}

MatchRecognize::Definition parse_definition(Tokens& tokens) {
  syntax::Identifier variable = parse_identifier(tokens);
  tokens.expect("AS");
  return {std::move(variable), parse_expression(tokens)};
}

}  // namespace

MatchRecognize parse_match_recognize(Tokens& tokens, syntax::TableReferencePtr input) {
  MatchRecognize match{std::move(input)};
  tokens.expect("(");
  match.partition_by = accept_partition_by(tokens);
  match.order_by = accept_order_by(tokens);
  if (tokens.accept("MEASURES")) match.measures = parse_list(tokens, parse_measure);
  if (const auto all = tokens.choose<bool>({{"ONE ROW", false}, {"ALL ROWS", true}})) {
    match.all_rows_per_match = *all;
    tokens.expect("PER MATCH");
  }
  if (tokens.accept("AFTER")) parse_skip(tokens, match);
  tokens.expect("PATTERN (");
  match.pattern = parse_alternation(tokens);
  tokens.expect(")");
  if (tokens.accept("WITHIN")) match.within = parse_operand(tokens);
  if (tokens.at("SUBSET")) throw unsupported("SUBSET", tokens.here());
  tokens.expect("DEFINE");
  match.definitions = parse_list(tokens, parse_definition);
  tokens.expect(")");
  return match;
}

}  // namespace weir::parser
