#include "weir/pipeline.hpp"

#include "core/errors.hpp"
#include "expressions/user/adaptation.hpp"
#include "sql/compose/parts.hpp"
#include "sql/extend/row_connectors.hpp"
#include "sql/parser/parser.hpp"
#include "sql/planner/nodes/scan.hpp"
#include "sql/planner/planner.hpp"
#include "sql/session/launch.hpp"
#include "sql/session/workspace.hpp"

namespace weir {
namespace {

using detail::UntypedStream;
using session::State;

/// `wanted` says what a `Kind` is.
template <class Kind>
std::pair<Kind, Span> parse_one(std::string sql, std::string_view wanted) {
  parser::Parser parser{std::make_shared<const Script>(Script{"<sql>", std::move(sql)})};
  const std::optional<syntax::Statement> statement = parser.next();
  if (statement && std::holds_alternative<Kind>(statement->node) && !parser.next())
    return {std::get<Kind>(statement->node), statement->span};
  throw input_error("expected {}, and nothing else", wanted)
      .at(statement ? statement->span : Span{})
      .hint("`Session::execute` runs other statements");
}

binder::Environment environment_of(const State& state) {
  if (state.configuration.settings().batch_mode)
    throw Error{"a pipeline cannot run in batch mode"}.hint("SET 'execution.runtime-mode' = 'streaming'");
  return state.environment();
}

Topology lower(const detail::PipelineParts& pipeline, const State& state) {
  if (pipeline.sinks.empty())
    throw Error{"the pipeline writes nothing"}.hint("call sink() on a stream, or insert() on the pipeline");
  ExprContext context = environment_of(state).expressions;
  context.settings.parallelism = pipeline.parallelism.value_or(context.settings.parallelism);
  return plan::lower(pipeline.sinks, context, state.configuration.plan_options()).topology;
}

}  // namespace

std::string detail::PipelineParts::take_name(std::string_view kind, std::string_view name) {
  const auto [words, is_new] = names.insert(fmt::format("{} `{}`", kind, name));
  if (!is_new)
    throw input_error("the pipeline already has a {}", *words).hint("checkpoints go by these names");
  return *words;
}

std::string detail::PipelineParts::numbered(std::string_view name) const {
  return fmt::format("{}#{}", name,
                     workspace->with_state([](State& state) { return ++state.pipeline_steps; }));
}

Pipeline::Pipeline(Session& session)
    : parts_{
          std::make_shared<detail::PipelineParts>(detail::PipelineParts{&session::Workspace::of(session)})} {}

Pipeline& Pipeline::set_parallelism(int partitions) {
  // The setting knows its own bounds.
  session::Configuration{}.set({"parallelism.default", std::to_string(partitions)});
  parts_->parallelism = partitions;
  return *this;
}

UntypedStream Pipeline::add_source(std::string_view name, detail::RowSource source, Boundedness boundedness) {
  const std::string words = parts_->take_name("source", name);
  plan::Scan::Table table{.identity = parts_->numbered(name), .physical = source.shape.columns};
  table.source = extend::table_source(std::move(source), boundedness, table.physical, words);
  const auto scan = std::make_shared<plan::Scan>(std::move(table), false, plan::Origin{words});
  return UntypedStream{{parts_, scan, scan->width()}};
}

UntypedStream Pipeline::add_query(std::string sql, const RowShape& shape) {
  const auto parsed = parse_one<syntax::QueryPtr>(std::move(sql), "a query");
  try {
    const binder::BoundQuery query = parts_->workspace->with_state(
        [&](const State& state) { return binder::bind_query(*parsed.first, environment_of(state)); });
    UntypedStream::Parts rows{parts_, query.plan};
    const auto time = std::ranges::find(query.columns, plan::TimeAttribute::event, &plan::OutputColumn::time);
    if (time != query.columns.end()) rows.time = time - query.columns.begin();
    return rows.with_rows(adapted_columns(plan::schema_of(query.columns), shape), shape.columns);
  } catch (Error& error) {
    throw std::move(error).at(parsed.second);
  }
}

void Pipeline::insert(std::string sql) {
  const syntax::StatementSet set = parse_one<syntax::StatementSet>(std::move(sql), "an INSERT").first;
  parts_->workspace->with_state([&](const State& state) {
    const binder::Environment environment = environment_of(state);
    std::vector<plan::PlanPtr> sinks = parts_->sinks;
    for (const syntax::Insert& insert : set.inserts)
      sinks.push_back(binder::bind_insert(insert, environment));
    parts_->sinks = std::move(sinks);
  });
}

Topology Pipeline::topology() const {
  return parts_->workspace->with_state([&](const State& state) { return lower(*parts_, state); });
}

Job Pipeline::start(std::optional<Recipe> recipe) const {
  session::Workspace& workspace = *parts_->workspace;
  session::Launch launch = workspace.with_state([&](const State& state) {
    return session::Launch{
        {.topology = lower(*parts_, state), .name = "pipeline"}, state.configuration, workspace.notices()};
  });
  launch.job.recipe = std::move(recipe);
  return Job{session::start_job(std::move(launch), workspace)};
}

}  // namespace weir
