#pragma once

#include <string>

#include "sql/parser/syntax/expression.hpp"

namespace weir::parser {

/// An expression as DESCRIBE shows it: names in backticks, keywords in upper case, even spacing, no comments.
std::string canonical_text(const syntax::Expression& expression);

}  // namespace weir::parser
