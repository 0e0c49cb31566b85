#pragma once

#include <deque>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sql/parser/lexer.hpp"
#include "sql/parser/syntax/expression.hpp"

namespace weir::parser {

/// The parser's place in a script. A *phrase* is one or more keywords or symbols with spaces between them,
/// such as "IS NOT NULL". Phrases must be string literals: those that were tried in vain are kept, to suggest
/// one of them when the parser fails.
class Tokens {
public:
  /// Every later pass recurses over the tree, so its height is limited here, once.
  static constexpr int max_nesting = 500;

  /// Counts one level of the tree for as long as it lives.
  class Nesting {
  public:
    explicit Nesting(Tokens& tokens);
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting();

    /// All that was parsed at this level becomes the left operand of a new node, and so sinks by one.
    void sink();

  private:
    Tokens& tokens_;
    int outer_deepest_;
  };

  explicit Tokens(std::shared_ptr<const Script> script);

  const Token& peek(size_t ahead = 0);
  Token next();

  bool at(std::string_view phrase, size_t ahead = 0);
  bool at(Token::Kind kind, size_t ahead = 0) { return peek(ahead).kind == kind; }
  bool at_any(std::initializer_list<std::string_view> phrases, size_t ahead = 0);
  bool at_statement_end() { return at(";") || at(Token::Kind::end); }

  bool accept(std::string_view phrase);
  /// The first phrase that matches.
  std::optional<std::string_view> accept_any(std::initializer_list<std::string_view> phrases);
  /// The meaning of the first phrase that matches.
  template <class T>
  std::optional<T> choose(std::initializer_list<std::pair<std::string_view, T>> choices) {
    for (const auto& [phrase, meaning] : choices) {
      if (accept(phrase)) return meaning;
    }
    return std::nullopt;
  }

  void expect(std::string_view phrase);
  std::string_view expect_any(std::initializer_list<std::string_view> phrases);
  /// Takes the characters before the next of `stops`, whatever they are, without blanks at either end.
  syntax::Identifier take_raw(std::string_view stops);

  /// The next token.
  Span here();
  /// From `first` to the last token taken.
  Span since(const Span& first) const { return {script_, first.begin, previous_.end}; }

  /// Offers phrases that were only looked at, and never tried, as suggestions for the next token.
  void could_be(std::initializer_list<std::string_view> phrases) { tried_.insert(tried_.end(), phrases); }
  /// "expected `what`, found ...", at the next token.
  Error expected(std::string_view what);

  /// The tokens taken so far, and those that `repeat` added.
  size_t weight() const { return taken_ + repeated_; }
  /// Notes that a subtree of this weight is used once more. Nested sharing grows exponentially, so it is
  /// limited.
  void repeat(size_t weight);

private:
  Span span_of(const Token& token) const { return {script_, token.begin, token.end}; }
  std::string suggestion();

  std::shared_ptr<const Script> script_;
  Lexer lexer_;
  std::deque<Token> lookahead_;
  Token previous_;
  std::vector<std::string_view> tried_;
  size_t taken_ = 0;
  size_t repeated_ = 0;
  int depth_ = 0;
  /// The depth of the lowest node under the innermost `Nesting`.
  int deepest_ = 0;
};

}  // namespace weir::parser
