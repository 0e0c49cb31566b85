#include "cli/shell/statements.hpp"

#include <algorithm>
#include <utility>

#include "sql/parser/lexer.hpp"

namespace weir::cli {
namespace {

using parser::Lexer;
using parser::Token;

bool is_end(const Token& token) { return token.kind == Token::Kind::end; }

std::optional<ShellCommand> command_named(const Token& word) {
  if (word.is("HELP")) return ShellCommand::help;
  if (word.is("CLEAR")) return ShellCommand::clear;
  if (word.is("EXIT") || word.is("QUIT")) return ShellCommand::exit;
  return std::nullopt;
}

/// A shell command that is alone in its line needs no `;`.
std::optional<size_t> end_of_command(std::string_view text, const Token& first) {
  if (!command_named(first)) return std::nullopt;
  const size_t end = std::min(text.find('\n', first.end), text.size());
  return is_blank(text.substr(first.end, end - first.end)) ? std::optional{end} : std::nullopt;
}

/// The value in `SET key = value` is raw text, in which `//` starts no comment.
std::optional<size_t> end_of_bare_value(std::string_view text, size_t begin) {
  const size_t stop = text.find_first_of("';\n", begin);
  if (stop == std::string_view::npos || text[stop] != ';') return std::nullopt;
  return stop + 1;
}

/// Just past the `;` of the first statement. A statement set goes on past the `;` of each INSERT.
std::optional<size_t> end_of_statement(std::string_view text) {
  Lexer lexer{text};
  Token token = lexer.next();
  if (const auto end = end_of_command(text, token)) return end;
  const bool is_setting = token.is("SET");
  bool is_set = false;
  bool awaits_more = false;
  for (Token previous; !is_end(token); previous = std::exchange(token, lexer.next())) {
    if (previous.is("STATEMENT") && token.is("SET")) is_set = awaits_more = true;
    if (is_set && (previous.is(";") || previous.is("BEGIN")))
      awaits_more = token.is("INSERT") || token.is("UPSERT");
    if (token.is(";") && !awaits_more) return token.end;
    if (!is_setting || !token.is("=")) continue;
    if (const auto end = end_of_bare_value(text, token.end)) return end;
  }
  return std::nullopt;
}

}  // namespace

std::optional<ShellCommand> shell_command_in(std::string_view statement) {
  const Token word = Lexer{statement}.next();
  return is_blank(statement.substr(word.end)) ? command_named(word) : std::nullopt;
}

SplitText split_statements(std::string_view text) {
  SplitText split{.rest = text};
  while (const auto end = end_of_statement(split.rest)) {
    split.statements.push_back(split.rest.substr(0, *end));
    split.rest.remove_prefix(*end);
  }
  return split;
}

bool is_blank(std::string_view text) {
  Lexer lexer{text};
  Token token = lexer.next();
  while (token.is(";")) token = lexer.next();
  return is_end(token);
}

bool is_complete(std::string_view text) { return is_blank(split_statements(text).rest); }

bool may_finish(std::string_view line) {
  return line.find(';') != std::string_view::npos || line.find("*/") != std::string_view::npos ||
         shell_command_in(line);
}

}  // namespace weir::cli
