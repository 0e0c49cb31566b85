#include "sql/nodes/replanning.hpp"

#include "core/random_tag.hpp"
#include "sql/nodes/requests.hpp"

namespace weir::session {
namespace {

bool makes_job(const syntax::Statement& statement) {
  const auto* explain = std::get_if<syntax::Explain>(&statement.node);
  return is_insert(statement) || std::holds_alternative<syntax::QueryPtr>(statement.node) ||
         (explain != nullptr && explain->analyzes);
}

}  // namespace

bool is_insert(const syntax::Statement& statement) {
  if (const auto* set = std::get_if<syntax::StatementSet>(&statement.node)) return !set->inserts.empty();
  const auto* create = std::get_if<syntax::CreateTable>(&statement.node);
  return create != nullptr && create->query != nullptr;
}

Effect interpret_for_nodes(State& state, const syntax::Statement& statement, const ResultTarget& results) {
  if (!state.configuration.cluster() || !makes_job(statement)) return interpret(state, statement, results);

  State draft = state;
  draft.surroundings.start_time = state.clock->now();
  draft.surroundings.run_tag = random_tag();
  StateImage image = StateImage::of(draft, statement.span.text());
  draft.surroundings = image.surroundings;
  const std::shared_ptr<const StandIns> stand_ins = record_local_tables(draft.connectors);

  Effect effect = interpret(draft, statement, results);
  state.catalog = std::move(draft.catalog);
  const StatementRecipe recipe{std::move(image), Excerpt::of(statement.span), results.needs, *stand_ins};
  std::get<PlannedJob>(effect).recipe = Recipe{std::string{sql_factory}, encode(recipe)};
  return effect;
}

Topology replan(State state, std::string_view argument) {
  const StatementRecipe recipe = decode_recipe(argument);
  recipe.state.restore(state);
  install(recipe.stand_ins, state.connectors);
  return std::get<PlannedJob>(interpret(state, recipe.statement.parse(), {.needs = recipe.needs})).topology;
}

}  // namespace weir::session
