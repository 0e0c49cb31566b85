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
  /// The table or view that the last statement set out to create, even if it then failed to parse.
  const std::optional<syntax::Name>& created_name() const { return created_name_; }

private:
  std::optional<syntax::Name> peek_created_name() const;
  void skip_statement(bool is_statement_set);

  Tokens tokens_;
  std::optional<syntax::Name> created_name_;
};

}  // namespace weir::parser
