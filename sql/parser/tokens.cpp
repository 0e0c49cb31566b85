#include "sql/parser/tokens.hpp"

#include <algorithm>

#include "core/ascii.hpp"
#include "core/errors.hpp"
#include "core/secrets.hpp"

namespace weir::parser {
namespace {

constexpr size_t max_repeated_tokens = 1'000'000;

/// Removes the first keyword or symbol from `phrase`, and returns it.
std::string_view take_first(std::string_view& phrase) {
  const std::string_view first = phrase.substr(0, phrase.find(' '));
  phrase.remove_prefix(std::min(first.size() + 1, phrase.size()));
  return first;
}

std::string shown(std::string_view phrase) {
  return ascii::is_letter(phrase.front()) ? std::string{phrase} : fmt::format("'{}'", phrase);
}

}  // namespace

Tokens::Nesting::Nesting(Tokens& tokens) : tokens_{tokens}, outer_deepest_{tokens.deepest_} {
  tokens_.deepest_ = tokens_.depth_;
  sink();
  ++tokens_.depth_;
}

Tokens::Nesting::~Nesting() {
  --tokens_.depth_;
  tokens_.deepest_ = std::max(tokens_.deepest_, outer_deepest_);
}

void Tokens::Nesting::sink() {
  if (++tokens_.deepest_ <= max_nesting) return;
  throw input_error("this statement is nested more than {} levels deep", max_nesting).at(tokens_.here());
}

Tokens::Tokens(std::shared_ptr<const Script> script) : script_{std::move(script)}, lexer_{script_->text} {}

const Token& Tokens::peek(size_t ahead) {
  while (lookahead_.size() <= ahead) lookahead_.push_back(lexer_.next());
  return lookahead_[ahead];
}

Token Tokens::next() {
  previous_ = peek();
  lookahead_.pop_front();
  tried_.clear();
  ++taken_;
  if (previous_.is(";")) repeated_ = 0;
  return previous_;
}

bool Tokens::at(std::string_view phrase, size_t ahead) {
  while (!phrase.empty()) {
    if (!peek(ahead++).is(take_first(phrase))) return false;
  }
  return true;
}

bool Tokens::at_any(std::initializer_list<std::string_view> phrases, size_t ahead) {
  return std::ranges::any_of(phrases, [&](std::string_view phrase) { return at(phrase, ahead); });
}

bool Tokens::accept(std::string_view phrase) {
  if (!at(phrase)) {
    tried_.push_back(phrase);
    return false;
  }
  while (!take_first(phrase).empty()) next();
  return true;
}

std::optional<std::string_view> Tokens::accept_any(std::initializer_list<std::string_view> phrases) {
  for (const std::string_view phrase : phrases) {
    if (accept(phrase)) return phrase;
  }
  return std::nullopt;
}

void Tokens::expect(std::string_view phrase) {
  while (!phrase.empty()) expect_any({take_first(phrase)});
}

std::string_view Tokens::expect_any(std::initializer_list<std::string_view> phrases) {
  if (const auto phrase = accept_any(phrases)) return *phrase;
  std::string choices;
  for (const std::string_view& phrase : phrases) {
    if (!choices.empty()) choices += &phrase == std::prev(phrases.end()) ? " or " : ", ";
    choices += shown(phrase);
  }
  throw expected(choices);
}

syntax::Identifier Tokens::take_raw(std::string_view stops) {
  const std::string_view sql = script_->text;
  const size_t stop = std::min(sql.find_first_of(stops, previous_.end), sql.size());
  const std::string_view text = ascii::trim(sql.substr(previous_.end, stop - previous_.end));
  const auto begin = static_cast<uint32_t>(text.data() - sql.data());
  previous_ = {Token::Kind::text, std::string{text}, begin, begin + static_cast<uint32_t>(text.size())};
  lookahead_.clear();
  lexer_ = Lexer{sql, stop};
  return {previous_.text, span_of(previous_)};
}

Span Tokens::here() {
  return at(Token::Kind::end) ? Span{script_, previous_.end, previous_.end} : span_of(peek());
}

Error Tokens::expected(std::string_view what) {
  if (at(Token::Kind::invalid)) return Error{peek().text}.at(here());
  const std::string found = at(Token::Kind::end) ? "the end of the script"
                            : holds_secret(here())
                                ? "a secret"
                                : quoted_excerpt(at(Token::Kind::text) ? peek().text : here().text());
  return input_error("expected {}, found {}", what, found).at(here()).hint(suggestion());
}

std::string Tokens::suggestion() {
  const auto suggest = [&](const Token& token) {
    std::vector<std::string> keywords;
    for (std::string_view phrase : tried_) {
      const std::string_view keyword = take_first(phrase);
      if (keyword.size() > 2 && keyword != token.text) keywords.emplace_back(keyword);
    }
    return token.kind == Token::Kind::word ? did_you_mean(token.text, keywords) : std::string{};
  };
  if (std::string hint = suggest(peek()); !hint.empty()) return hint;
  // A misspelt keyword passes for an alias, so the parser fails only at the token after it.
  const std::string hint = suggest(previous_);
  return hint.empty() ? hint : fmt::format("instead of `{}`, {}", span_of(previous_).text(), hint);
}

void Tokens::repeat(size_t weight) {
  repeated_ += weight;
  if (repeated_ <= max_repeated_tokens) return;
  throw input_error("this statement is too large once each CASE operand is repeated for every WHEN")
      .at(here());
}

}  // namespace weir::parser
