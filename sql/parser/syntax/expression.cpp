#include "sql/parser/syntax/expression.hpp"

namespace weir::syntax {

std::string Name::to_string() const {
  std::string text;
  for (const Identifier& part : parts) text += (&part == parts.data() ? "" : ".") + part.text;
  return text;
}

}  // namespace weir::syntax
