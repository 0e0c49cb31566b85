#pragma once

#include <string>
#include <string_view>

#include "expressions/expr.hpp"
#include "expressions/json/json_parser.hpp"

/// Lets all the functions that read one JSON text share the work of parsing it.
namespace weir {

/// An `Expr::Preparation`. Its values are handles, which only a `JsonDocuments` can read.
ExprPtr json_document(const ExprPtr& text);

class JsonDocuments {
public:
  /// Null if the text is not JSON. Valid until the next call.
  const JsonValue* root_of(std::string_view handle);
  static std::string text_of(std::string_view handle);

private:
  JsonParser parser_;
};

}  // namespace weir
