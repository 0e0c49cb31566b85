#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "sql/catalog/catalog.hpp"
#include "sql/parser/syntax/function_definition.hpp"

namespace weir {
struct UserFunction;
}

namespace weir::catalog {

/// The functions that users have written: those that C++ has provided, and the system names that CREATE
/// FUNCTION has given them. Their other names are in the `Catalog`. Letter case does not count. It is cheap
/// to copy.
class Functions {
public:
  using Overloads = std::vector<std::shared_ptr<const UserFunction>>;

  /// The names alone, for a node, which must have been provided with the code.
  struct Image {
    std::vector<std::string> provided;
    std::map<std::string, std::string> system_names;
  };
  Image image() const;
  /// Calling a function that has not been provided here is then an error, even if it hides a built-in one.
  void restore(const Image& image);

  /// Joins those of the same name, and replaces one that has the same parameters too.
  void provide(UserFunction function);
  /// Throws, and changes nothing, if the statement is refused.
  void apply(const syntax::FunctionDefinition& statement, Catalog& catalog);

  /// These hide built-in functions. Null if there is none.
  const Overloads* find_system(std::string_view name) const;
  /// `name` has one to three parts, joined by dots.
  const Overloads* find_in_catalog(std::string_view name, const Catalog& catalog,
                                   const DatabasePath& current) const;
  /// What a query in `database` can call by one word: in lower case, and sorted.
  std::vector<std::string> names(const Catalog& catalog, const DatabasePath& database) const;

private:
  void apply_to_system(const syntax::FunctionDefinition& statement);
  void require_provided(const syntax::Identifier& class_name) const;
  const Overloads* code_of(const std::string& class_name) const;

  /// Keys are in lower case.
  std::map<std::string, Overloads> provided_;
  /// From a name in lower case to its class.
  std::map<std::string, std::string> system_names_;
};

}  // namespace weir::catalog
