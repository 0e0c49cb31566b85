#include "expressions/functions/registry.hpp"

#include <algorithm>

#include "core/ascii.hpp"
#include "core/errors.hpp"
#include "core/wording.hpp"
#include "expressions/folding.hpp"

namespace weir {
namespace {

using Parameters = std::vector<Parameter>;

bool takes_count(const Parameters& parameters, size_t count) {
  if (count < parameters.size()) return parameters[count].count != Parameter::Count::one;
  return count == parameters.size() ||
         (!parameters.empty() && parameters.back().count == Parameter::Count::repeated);
}

const Parameter& parameter_at(const Parameters& parameters, size_t index) {
  return parameters[std::min(index, parameters.size() - 1)];
}

bool takes(const Parameters& parameters, const std::vector<ExprPtr>& arguments) {
  if (!takes_count(parameters, arguments.size())) return false;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Type& type = arguments[i]->type();
    if (!type.is(TypeKind::null) && !parameter_at(parameters, i).accepts(type)) return false;
  }
  return true;
}

void convert_arguments(CallSite& call, const Parameters& parameters) {
  for (size_t i = 0; i < call.size(); ++i) {
    const Parameter& parameter = parameter_at(parameters, i);
    if (parameter.converts || call.type(i).is(TypeKind::null)) call.cast(i, parameter.usual_type());
  }
}

std::string describe(const Parameters& parameters) {
  std::string text;
  for (const Parameter& parameter : parameters) {
    const std::string item = (text.empty() ? "" : ", ") + std::string{parameter.name};
    switch (parameter.count) {
      case Parameter::Count::one: text += item; break;
      case Parameter::Count::optional: text += "[" + item + "]"; break;
      case Parameter::Count::repeated: text += "[" + item + "]..."; break;
    }
  }
  return "(" + text + ")";
}

Error mismatch(const std::vector<const Function*>& functions, const std::vector<ExprPtr>& arguments) {
  const std::string given = joined(arguments, ", ", [](const ExprPtr& argument) {
    return argument->type().with_nullable(true).to_string();
  });
  std::string expected;
  std::string usage;
  for (const Function* function : functions) {
    usage += (usage.empty() ? "usage: " : "; ") + std::string{function->doc().usage};
    for (const Function::Overload& overload : function->overloads()) {
      const std::string signature = describe(overload.parameters);
      if (expected.find(signature) == std::string::npos)
        expected += (expected.empty() ? "" : " or ") + signature;
    }
  }
  return input_error("`{}` cannot be applied to ({}); it takes {}", functions.front()->doc().name, given,
                     expected)
      .hint(usage);
}

}  // namespace

Function& FunctionRegistry::add(FunctionDoc doc) { return functions_.emplace_back(family_, std::move(doc)); }

std::vector<const Function*> FunctionRegistry::find(std::string_view name) const {
  const std::string wanted = ascii::upper(name);
  std::vector<const Function*> found;
  for (const Function& function : functions_) {
    const FunctionDoc& doc = function.doc();
    if (doc.name == wanted || std::ranges::count(doc.aliases, wanted) > 0) found.push_back(&function);
  }
  return found;
}

bool FunctionRegistry::contains(std::string_view name) const { return !find(name).empty(); }

std::vector<std::string> FunctionRegistry::names() const {
  std::vector<std::string> names;
  for (const Function& function : functions_) {
    names.emplace_back(function.doc().name);
    names.insert(names.end(), function.doc().aliases.begin(), function.doc().aliases.end());
  }
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

ExprPtr FunctionRegistry::resolve(std::string_view name, std::vector<ExprPtr> arguments,
                                  const ExprContext& context, const Span& span) const {
  const std::vector<const Function*> functions = find(name);
  if (functions.empty())
    throw input_error("unknown function `{}`", name).at(span).hint(did_you_mean(name, names()));
  const CallSite written{*this, context, std::move(arguments), span};
  for (const Function* function : functions) {
    for (const Function::Overload& overload : function->overloads()) {
      if (!takes(overload.parameters, written.arguments())) continue;
      CallSite call = written.as(function->doc().name, function->traits());
      convert_arguments(call, overload.parameters);
      if (ExprPtr resolved = overload.resolve(call)) return fold(std::move(resolved));
    }
  }
  throw mismatch(functions, written.arguments()).at(span);
}

}  // namespace weir
