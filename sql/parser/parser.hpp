#pragma once

#include <memory>
#include <optional>

#include "sql/parser/syntax/statement.hpp"
#include "sql/parser/tokens.hpp"

namespace weir::parser {

/// Reads a script one statement at a time.
class Parser {
public:
  explicit Parser(std::shared_ptr<const Script> script);

  /// Nothing at the end of the script. After an error, the next call goes on with the next statement.
  std::optional<syntax::Statement> next();

private:
  void skip_statement(bool is_statement_set);

  Tokens tokens_;
};

}  // namespace weir::parser
