#include "sql/binder/function_names.hpp"

#include <array>
#include <set>

#include "core/ascii.hpp"
#include "core/errors.hpp"
#include "expressions/aggregates/resolve.hpp"
#include "expressions/functions/registry.hpp"

namespace weir::binder {
namespace {

struct Translation {
  std::string_view foreign;
  std::string_view usage;
};

/// What people bring along from Hive, Spark, MySQL and PostgreSQL.
constexpr auto translations = std::to_array<Translation>({
    {"COLLECT_LIST", "ARRAY_AGG(x)"},
    {"COLLECT_SET", "ARRAY_AGG(DISTINCT x)"},
    {"DATEADD", "TIMESTAMPADD(unit, n, t)"},
    {"DATEDIFF", "TIMESTAMPDIFF(unit, from, to)"},
    {"DATE_ADD", "TIMESTAMPADD(unit, n, t)"},
    {"DATE_SUB", "TIMESTAMPADD(unit, -n, t)"},
    {"DATE_TRUNC", "FLOOR(t TO unit)"},
    {"GET_JSON_OBJECT", "JSON_VALUE(json, path)"},
    {"GROUP_CONCAT", "LISTAGG(s, separator)"},
    {"LEN", "CHAR_LENGTH(s)"},
    {"LENGTH", "CHAR_LENGTH(s)"},
    {"NVL", "COALESCE(a, b)"},
    {"SIZE", "CARDINALITY(collection)"},
    {"STRING_AGG", "LISTAGG(s, separator)"},
    {"TO_CHAR", "DATE_FORMAT(t, pattern)"},
});

/// As in Flink, a system function hides a built-in one, which hides one in a catalog.
const Overloads* find_user_function(std::string_view name, const Context& context) {
  const catalog::Functions& functions = *context.environment().functions;
  if (const Overloads* found = functions.find_system(name)) return found;
  if (builtin_functions().contains(name) || is_aggregate_function(name)) return nullptr;
  return functions.find_in_catalog(name, *context.environment().catalog, *context.database);
}

}  // namespace

std::vector<std::string> function_names(const Environment& environment,
                                        const catalog::DatabasePath& database) {
  const std::vector<std::string> of_users = environment.functions->names(*environment.catalog, database);
  std::set<std::string> names{of_users.begin(), of_users.end()};
  for (const std::string& name : builtin_functions().names()) {
    if (ascii::is_letter(name.front())) names.insert(name);
  }
  for (const AggregateDoc& aggregate : aggregate_docs()) names.emplace(aggregate.name);
  return {names.begin(), names.end()};
}

Error unknown_function(std::string_view name, const Context& context) {
  const auto* known = std::ranges::find(translations, name, &Translation::foreign);
  return input_error("unknown function `{}`", name)
      .hint(known != translations.end()
                ? fmt::format("in Flink SQL, write {}", known->usage)
                : did_you_mean(name, function_names(context.environment(), *context.database)));
}

const Overloads* find_user_function(std::string_view name, UserFunction::Kind kind, const Context& context) {
  const Overloads* found = find_user_function(name, context);
  return found != nullptr && found->front()->kind == kind ? found : nullptr;
}

bool names_aggregate(std::string_view name, const Context& context) {
  const Overloads* found = find_user_function(name, context);
  return found != nullptr ? found->front()->kind == UserFunction::Kind::aggregate
                          : is_aggregate_function(name);
}

ResolvedAggregate resolve_named_aggregate(AggregateRequest request, const Context& context) {
  const Overloads* found = find_user_function(request.name, UserFunction::Kind::aggregate, context);
  return found != nullptr ? resolve_user_aggregate(*found, std::move(request), context.expressions())
                          : resolve_aggregate(std::move(request), context.expressions());
}

}  // namespace weir::binder
