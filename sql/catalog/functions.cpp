#include "sql/catalog/functions.hpp"

#include <set>
#include <utility>

#include "core/ascii.hpp"
#include "core/errors.hpp"
#include "weir/user_function.hpp"

namespace weir::catalog {
namespace {

using Verb = syntax::FunctionDefinition::Verb;

std::string prefix_of(const DatabasePath& database) {
  return ascii::lower(database.catalog + "." + database.name + ".");
}

bool is_one_word(const std::string& name) { return name.find('.') == std::string::npos; }

}  // namespace

void Functions::provide(UserFunction function) {
  if (function.name.empty()) throw Error{"a function needs a name"};
  Overloads& overloads = provided_[ascii::lower(function.name)];
  if (!overloads.empty() && overloads.front()->kind != function.kind)
    throw input_error("`{}` is already the name of another kind of function", function.name);
  std::erase_if(overloads, [&](const auto& other) { return other->parameters == function.parameters; });
  overloads.push_back(std::make_shared<const UserFunction>(std::move(function)));
}

void Functions::apply(const syntax::FunctionDefinition& statement, const DatabasePath& current) {
  const syntax::Name& name = statement.name;
  const auto refusal = [&](std::string_view problem) {
    return input_error("function `{}` {}", name.to_string(), problem).at(name.span());
  };
  const bool is_system = statement.scope == Scope::system;
  if (is_system && name.parts.size() > 1) throw refusal("is a system function, which has a name of one part");
  const std::string path =
      (is_system ? "" : prefix_of(Path::of(name, current).database)) + ascii::lower(name.last());
  const std::pair key{path, statement.scope};

  const bool creates = statement.verb == Verb::create;
  if (created_.contains(key) == creates) {
    if (statement.conditional) return;
    throw refusal(creates ? "already exists" : "does not exist")
        .hint(creates ? "" : "say TEMPORARY and SYSTEM as its CREATE FUNCTION did");
  }
  if (statement.verb == Verb::drop) {
    created_.erase(key);
  } else {
    created_.insert_or_assign(key, provided_name(statement.class_name));
  }
}

std::string Functions::provided_name(const syntax::Identifier& class_name) const {
  std::string name = ascii::lower(class_name.text);
  if (provided_.contains(name)) return name;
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

void Functions::remove_permanent(const DatabasePath& database) {
  std::erase_if(created_, [prefix = prefix_of(database)](const auto& entry) {
    return entry.first.second == Scope::permanent && entry.first.first.starts_with(prefix);
  });
}

Functions::Image Functions::image() const {
  Image names{.created = created_};
  for (const auto& [name, overloads] : provided_) names.provided.push_back(name);
  return names;
}

void Functions::restore(const Image& image) {
  std::map<std::string, Overloads> own = std::exchange(provided_, {});
  for (const std::string& name : image.provided) provided_[name] = std::move(own[name]);
  created_ = image.created;
}

const Functions::Overloads* Functions::code_of(const std::string& name) const {
  const Overloads& overloads = provided_.at(name);
  if (!overloads.empty()) return &overloads;
  throw input_error("it lacks the function `{}`", name)
      .hint("start each node with the plug-ins of its clients");
}

const Functions::Overloads* Functions::find(const std::string& path, Scope scope) const {
  const auto found = created_.find({path, scope});
  return found == created_.end() ? nullptr : code_of(found->second);
}

const Functions::Overloads* Functions::find_system(std::string_view name) const {
  const std::string key = ascii::lower(name);
  if (const Overloads* created = find(key, Scope::system)) return created;
  return provided_.contains(key) && is_one_word(key) ? code_of(key) : nullptr;
}

const Functions::Overloads* Functions::find_in_catalog(std::string_view name,
                                                       const DatabasePath& current) const {
  for (const std::string& prefix : {prefix_of(current), ascii::lower(current.catalog) + ".", std::string{}}) {
    for (const Scope scope : {Scope::temporary, Scope::permanent}) {
      if (const Overloads* created = find(prefix + ascii::lower(name), scope)) return created;
    }
  }
  return nullptr;
}

std::vector<std::string> Functions::names(const DatabasePath& database) const {
  const std::string prefix = prefix_of(database);
  std::set<std::string> names;
  for (const auto& [name, overloads] : provided_) {
    if (is_one_word(name)) names.insert(name);
  }
  for (const auto& [key, target] : created_) {
    const auto& [path, scope] = key;
    if (scope == Scope::system) names.insert(path);
    if (path.starts_with(prefix)) names.insert(path.substr(prefix.size()));
  }
  return {names.begin(), names.end()};
}

}  // namespace weir::catalog
