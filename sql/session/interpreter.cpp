#include "sql/session/interpreter.hpp"

#include <algorithm>

#include "clients/jvm/jars.hpp"
#include "core/errors.hpp"
#include "core/wording.hpp"
#include "sinks/blackhole.hpp"
#include "sql/planner/explain.hpp"
#include "sql/session/audience.hpp"
#include "sql/session/ddl.hpp"
#include "sql/session/show.hpp"

namespace weir::session {
namespace {

using Plans = std::vector<plan::PlanPtr>;

class ResultWriter final : public SinkWriter {
public:
  explicit ResultWriter(Audience& audience) : audience_{audience} {}

  void write(const Batch& batch) override { audience_.tell(&SessionListener::on_changes, batch); }
  void on_watermark(Millis watermark) override { audience_.tell(&SessionListener::on_watermark, watermark); }

private:
  Audience& audience_;
};

Sink result_sink(Audience* audience) {
  return {.make_writer = [audience](const TaskContext&) { return std::make_unique<ResultWriter>(*audience); },
          .local = true};
}

Plans bind_inserts(const syntax::StatementSet& set, const binder::Environment& environment) {
  Plans sinks;
  for (const syntax::Insert& insert : set.inserts) sinks.push_back(binder::bind_insert(insert, environment));
  return sinks;
}

/// Makes the table of CREATE TABLE AS in `state`, and binds the INSERT that fills it.
Plans create_and_bind(State& state, const syntax::CreateTable& statement) {
  syntax::Insert insert{.table = statement.name, .query = statement.query, .span = statement.query->span};
  for (const plan::OutputColumn& column : binder::query_columns(*statement.query, state.environment())) {
    insert.columns.push_back({column.name, statement.query->span});
  }
  change_catalog(state, statement);
  return {binder::bind_insert(insert, state.environment())};
}

class Interpreter {
public:
  Interpreter(State& state, const ResultTarget& results) : state_{state}, results_{results} {}

  Effect operator()(const syntax::QueryPtr& query) const {
    const binder::BoundQuery bound = binder::bind_query(*query, environment_);
    PlannedJob job = job_of({plan::deliver(bound.plan, result_sink(results_.audience), results_.needs)});
    job.result = {plan::schema_of(bound.columns), state_.configuration.settings().zone,
                  bound.plan->updates()};
    return job;
  }

  Effect operator()(const syntax::StatementSet& set) const {
    if (set.inserts.empty()) return {};
    const auto target = [this](const syntax::Insert& insert) { return full_name(insert.table); };
    PlannedJob job = job_of(bind_inserts(set, environment_));
    job.name = "insert-into_" + joined(set.inserts, ",", target);
    return job;
  }

  Effect operator()(const syntax::CreateTable& statement) const {
    if (!statement.query) {
      change_catalog(state_, statement);
      return {};
    }
    State draft = state_;
    PlannedJob job = job_of(create_and_bind(draft, statement));
    job.name = "insert-into_" + full_name(statement.name);
    state_.catalog = std::move(draft.catalog);
    return job;
  }

  Effect operator()(const syntax::Explain& statement) const {
    Plans roots = std::visit([&](const auto& subject) { return plans_of(subject); }, statement.subject);
    if (!statement.analyzes) return Listing::of_document(plan::explain(lower(std::move(roots))));

    if (std::holds_alternative<syntax::QueryPtr>(statement.subject))
      roots = {plan::deliver(roots.front(), blackhole_sink({}).write({}), {})};
    plan::LoweredPlan plan = lower(std::move(roots));
    PlannedJob job{.topology = plan.topology, .name = "analyze"};
    job.analysis = [plan = std::move(plan)](const JobMetrics& metrics) {
      return Listing::of_document(plan::explain(plan, &metrics));
    };
    return job;
  }

  Effect operator()(const syntax::Set& statement) const {
    if (!statement.setting) return show_settings(state_);
    const syntax::Option& setting = *statement.setting;
    const std::optional<std::string> notice = state_.configuration.set(state_.surroundings.setting(
        {setting.key, setting.value, setting.key_span.through(setting.value_span)}));
    return notice ? Effect{Notice{*notice}} : Effect{};
  }

  Effect operator()(const syntax::Reset& statement) const {
    if (statement.key) {
      state_.configuration.reset({statement.key->text, "", statement.key->span});
    } else {
      state_.configuration.reset_all();
    }
    return {};
  }

  Effect operator()(const syntax::FunctionDefinition& statement) const {
    state_.functions.apply(statement, state_.catalog);
    return {};
  }

  // As an initial value, since RESET leaves Flink's jars alone too.
  Effect operator()(const syntax::ChangeJars& statement) const {
    if (statement.path.find(';') != std::string::npos) throw Error{"the path of a jar cannot have a `;`"};
    Option setting = state_.surroundings.setting({std::string{jvm::added_jars_setting}, statement.path});
    std::vector<std::string> jars = jvm::Jars::added(state_.configuration.given());
    if (!statement.adds) std::erase(jars, setting.value);
    if (statement.adds && std::ranges::count(jars, setting.value) == 0) jars.push_back(setting.value);
    setting.value = joined(jars, ";");
    state_.configuration.set_initial(setting);
    return {};
  }

  Effect operator()(const syntax::Show& statement) const { return show(state_, statement); }
  Effect operator()(const syntax::ShowCreate& statement) const { return show_create(state_, statement); }
  Effect operator()(const syntax::Describe& statement) const { return describe(state_, statement.name); }
  Effect operator()(const syntax::ShowJobs& statement) const { return statement; }
  Effect operator()(const syntax::StopJob& statement) const { return statement; }
  Effect operator()(const syntax::Exit& statement) const { return statement; }

  template <class Ddl>
  Effect operator()(const Ddl& statement) const {
    change_catalog(state_, statement);
    return {};
  }

private:
  std::string full_name(const syntax::Name& table) const {
    return catalog::full_name(catalog::Path::of(table, state_.catalog.current()));
  }

  plan::LoweredPlan lower(Plans roots) const {
    return plan::lower(std::move(roots), environment_.expressions, state_.configuration.plan_options());
  }

  PlannedJob job_of(const Plans& sinks) const {
    PlannedJob job{lower(sinks).topology};
    const Configuration& configuration = state_.configuration;
    // Nodes plan for themselves, by the settings alone.
    if (configuration.checkpoint_folder() && !configuration.cluster()) {
      plan::PlanOptions options = configuration.plan_options();
      options.version = 1;
      job.first_version = plan::lower(sinks, environment_.expressions, options).topology;
    }
    return job;
  }

  Plans plans_of(const syntax::QueryPtr& query) const {
    return {binder::bind_query(*query, environment_).plan};
  }
  Plans plans_of(const syntax::StatementSet& set) const { return bind_inserts(set, environment_); }
  Plans plans_of(const syntax::CreateTable& statement) const {
    State draft = state_;
    return create_and_bind(draft, statement);
  }

  State& state_;
  const ResultTarget& results_;
  binder::Environment environment_ = state_.environment();
};

}  // namespace

Effect interpret(State& state, const syntax::Statement& statement, const ResultTarget& results) {
  try {
    return std::visit(Interpreter{state, results}, statement.node);
  } catch (...) {
    throw current_error().at(statement.span);
  }
}

}  // namespace weir::session
