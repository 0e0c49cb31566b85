// Changes SQL a token or a phrase at a time. Changes to its bytes alone seldom get past the parser.
#include <algorithm>
#include <array>
#include <random>

#include "sql/parser/lexer.hpp"
#include "tests/fuzz/target.hpp"

extern "C" size_t LLVMFuzzerMutate(char* bytes, size_t size, size_t max_size);

namespace weir::fuzz {
namespace {

using parser::Token;

constexpr auto odd_values = std::to_array<std::string_view>({"NULL",
                                                             "0",
                                                             "-1",
                                                             "0.0",
                                                             "39",
                                                             "2147483647",
                                                             "-2147483648",
                                                             "9223372036854775807",
                                                             "-9223372036854775808",
                                                             "99999999999999999999999999999999999999",
                                                             "1e308",
                                                             "''",
                                                             "'0'",
                                                             "'-1'",
                                                             "'9223372036854775807'",
                                                             "'é😀'",
                                                             "x'ff'",
                                                             "DATE '9999-12-31'",
                                                             "INTERVAL '999999999' DAY(9)",
                                                             "ARRAY[NULL]",
                                                             "ROW(NULL)"});

/// Tokens that follow each other.
struct Phrase {
  size_t begin = 0;
  size_t size = 0;
  /// The token before it. Phrases that follow the same one tend to fit each other's places.
  std::string after;
};

class Mutator {
public:
  explicit Mutator(unsigned seed) : random_{seed} {}

  /// Nothing if it is the turn of libFuzzer's own mutations.
  std::optional<std::string> mutate(std::string sql) {
    static const std::vector<std::string> donors = seeds();
    const std::vector<Token> tokens = tokens_of(sql);
    if (tokens.size() < 2) return std::nullopt;
    // The queries are at the end, and a broken table hides them.
    const Phrase old = phrase_at(tokens, 1 + std::max(below(tokens.size() - 1), below(tokens.size() - 1)));
    switch (below(8)) {
      case 0: return std::nullopt;
      case 1: return sql.erase(old.begin, old.size);
      case 2: return sql.replace(old.begin, old.size, odd_values[below(odd_values.size())]);
      case 3: return sql.insert(old.begin, phrase_after(old.after, donors[below(donors.size())]) + ' ');
      case 4:
      case 5: return sql.replace(old.begin, old.size, phrase_after(old.after, sql));
      default: return sql.replace(old.begin, old.size, phrase_after(old.after, donors[below(donors.size())]));
    }
  }

private:
  size_t below(size_t bound) { return random_() % bound; }

  static std::vector<Token> tokens_of(std::string_view sql) {
    std::vector<Token> tokens;
    parser::Lexer lexer{sql};
    for (Token token; (token = lexer.next()).kind != Token::Kind::end;) tokens.push_back(std::move(token));
    return tokens;
  }

  /// It closes the parentheses that it opens.
  Phrase phrase_at(const std::vector<Token>& tokens, size_t first) {
    size_t last = first;
    for (int depth = 0; last + 1 < tokens.size(); ++last) {
      if (tokens[last].is("(")) ++depth;
      if (tokens[last].is(")")) --depth;
      const Token& next = tokens[last + 1];
      if (depth <= 0 && (next.is(")") || next.is(";") || below(next.is("(") ? 4 : 2) == 0)) break;
    }
    return {tokens[first].begin, tokens[last].end - tokens[first].begin, tokens[first - 1].text};
  }

  /// Any phrase of `sql` if none follows such a token.
  std::string phrase_after(const std::string& token, const std::string& sql) {
    const std::vector<Token> tokens = tokens_of(sql);
    if (tokens.size() < 2) return "";
    std::vector<size_t> starts;
    for (size_t at = 1; at < tokens.size(); ++at) {
      if (tokens[at - 1].text == token) starts.push_back(at);
    }
    const Phrase phrase =
        phrase_at(tokens, starts.empty() ? 1 + below(tokens.size() - 1) : starts[below(starts.size())]);
    return sql.substr(phrase.begin, phrase.size);
  }

  std::minstd_rand random_;
};

}  // namespace
}  // namespace weir::fuzz

extern "C" size_t LLVMFuzzerCustomMutator(char* bytes, size_t size, size_t max_size, unsigned seed) {
  const std::optional<std::string> sql = weir::fuzz::Mutator{seed}.mutate({bytes, size});
  return sql && !sql->empty() ? sql->copy(bytes, max_size) : LLVMFuzzerMutate(bytes, size, max_size);
}
