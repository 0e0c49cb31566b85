#pragma once

#include "sql/parser/syntax/expression.hpp"

namespace weir::syntax {

/// CREATE, ALTER or DROP FUNCTION
struct FunctionDefinition {
  enum class Verb : uint8_t { create, alter, drop };
  /// A system function is temporary too, and belongs to no database.
  enum class Scope : uint8_t { permanent, temporary, system };

  Verb verb = Verb::create;
  Scope scope = Scope::permanent;
  /// IF NOT EXISTS, or IF EXISTS.
  bool conditional = false;
  Name name;
  /// What follows AS.
  Identifier class_name;
};

}  // namespace weir::syntax
