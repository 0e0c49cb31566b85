#include "sql/catalog/functions.hpp"

#include <set>
#include <utility>

#include "core/ascii.hpp"
#include "core/errors.hpp"
#include "weir/user_function.hpp"

namespace weir::catalog {
namespace {

using Scope = syntax::FunctionDefinition::Scope;
using Verb = syntax::FunctionDefinition::Verb;

bool is_one_word(const std::string& name) { return name.find('.') == std::string::npos; }

Error refusal(const syntax::Name& name, std::string_view problem) {
  return input_error("function `{}` {}", name.to_string(), problem).at(name.span());
}

/// False if its IF EXISTS or IF NOT EXISTS leaves nothing to do.
bool has_effect(const syntax::FunctionDefinition& statement, bool exists) {
  const bool creates = statement.verb == Verb::create;
  if (exists != creates) return true;
  if (statement.conditional) return false;
  if (creates) throw refusal(statement.name, "already exists");
  throw refusal(statement.name, "does not exist").hint("say TEMPORARY and SYSTEM as its CREATE FUNCTION did");
}

}  // namespace

void Functions::provide(UserFunction function) {
  if (function.name.empty()) throw Error{"a function needs a name"};
  Overloads& overloads = provided_[ascii::lower(function.name)];
  if (!overloads.empty() && overloads.front()->kind != function.kind)
    throw input_error("`{}` is already the name of another kind of function", function.name);
  std::erase_if(overloads, [&](const auto& other) { return other->parameters == function.parameters; });
  overloads.push_back(std::make_shared<const UserFunction>(std::move(function)));
}

void Functions::apply(const syntax::FunctionDefinition& statement, Catalog& catalog) {
  if (statement.scope == Scope::system) return apply_to_system(statement);
  const std::vector<syntax::Identifier>& parts = statement.name.parts;
  const Lifetime lifetime = statement.scope == Scope::temporary ? Lifetime::temporary : Lifetime::permanent;
  const Path path = Path::of(statement.name, catalog.current());
  const Catalog::Function* old = catalog.find_function(full_name(path), lifetime);
  if (!has_effect(statement, old != nullptr)) return;
  if (statement.verb == Verb::drop) return catalog.remove_function(path, lifetime);
  if (old == nullptr && lifetime == Lifetime::permanent && parts.size() > 1)
    catalog.resolve_database({{parts.begin(), parts.end() - 1}});
  require_provided(statement.class_name);
  catalog.add_function({old != nullptr ? old->path : path, statement.class_name.text, lifetime});
}

void Functions::apply_to_system(const syntax::FunctionDefinition& statement) {
  if (statement.name.parts.size() > 1)
    throw refusal(statement.name, "is a system function, which has a name of one part");
  const std::string name = ascii::lower(statement.name.last());
  if (!has_effect(statement, system_names_.contains(name))) return;
  if (statement.verb == Verb::drop) {
    system_names_.erase(name);
  } else {
    require_provided(statement.class_name);
    system_names_[name] = statement.class_name.text;
  }
}

void Functions::require_provided(const syntax::Identifier& class_name) const {
  if (provided_.contains(ascii::lower(class_name.text))) return;
  std::vector<std::string> known;
  known.reserve(provided_.size());
  for (const auto& [key, overloads] : provided_)
    known.push_back(overloads.empty() ? key : overloads.front()->name);
  throw input_error("CREATE FUNCTION names the class {}, for which no function has been provided",
                    quoted_excerpt(class_name.text))
      .at(class_name.span)
      .hint(
          "weir runs no Java or Python: write the function in C++ under that name, and pass it to "
          "`Session::add_function`, in your program or in a plug-in for `weir --load` (see "
          "docs/extending.md)")
      .hint(did_you_mean(class_name.text, known));
}

Functions::Image Functions::image() const {
  Image names{.system_names = system_names_};
  for (const auto& [name, overloads] : provided_) names.provided.push_back(name);
  return names;
}

void Functions::restore(const Image& image) {
  std::map<std::string, Overloads> own = std::exchange(provided_, {});
  for (const std::string& name : image.provided) provided_[name] = std::move(own[name]);
  system_names_ = image.system_names;
}

const Functions::Overloads* Functions::code_of(const std::string& class_name) const {
  require_provided({class_name});
  const std::string name = ascii::lower(class_name);
  const Overloads& overloads = provided_.at(name);
  if (!overloads.empty()) return &overloads;
  throw input_error("it lacks the function `{}`", name)
      .hint("start each node with the plug-ins of its clients");
}

const Functions::Overloads* Functions::find_system(std::string_view name) const {
  const std::string key = ascii::lower(name);
  if (const auto named = system_names_.find(key); named != system_names_.end()) return code_of(named->second);
  return provided_.contains(key) && is_one_word(key) ? code_of(key) : nullptr;
}

const Functions::Overloads* Functions::find_in_catalog(std::string_view name, const Catalog& catalog,
                                                       const DatabasePath& current) const {
  const std::string given{name};
  for (const std::string& full : {full_name({current, given}), current.catalog + "." + given, given}) {
    for (const Lifetime lifetime : {Lifetime::temporary, Lifetime::permanent}) {
      if (const auto* function = catalog.find_function(full, lifetime)) return code_of(function->class_name);
    }
  }
  return nullptr;
}

std::vector<std::string> Functions::names(const Catalog& catalog, const DatabasePath& database) const {
  std::set<std::string> names;
  for (const auto& [name, overloads] : provided_) {
    if (is_one_word(name)) names.insert(name);
  }
  for (const auto& [name, class_name] : system_names_) names.insert(name);
  for (const Catalog::Function& function : catalog.functions()) {
    if (function.path.database == database) names.insert(ascii::lower(function.path.name));
  }
  return {names.begin(), names.end()};
}

}  // namespace weir::catalog
