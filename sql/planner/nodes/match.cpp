#include "sql/planner/nodes/match.hpp"

#include "core/errors.hpp"
#include "operators/sort.hpp"
#include "sql/planner/expr_tools.hpp"
#include "sql/planner/lowering.hpp"
#include "sql/planner/nodes/sort.hpp"

namespace weir::plan {
namespace {

using pattern::Formula;
using pattern::Lookup;
using pattern::MatchSpec;
using pattern::Summary;

template <class Spec, class Visit>
void for_each_term(Spec& match, Visit visit) {
  for (auto& variable : match.variables) std::ranges::for_each(variable.condition.terms, visit);
  std::ranges::for_each(match.measures.terms, visit);
}

std::string name_of(pattern::VariableRef variable, const MatchSpec& match) {
  return variable ? match.variables[*variable].name : "*";
}

std::string text_of(const pattern::RowPick& pick, const MatchSpec& match) {
  const std::string row = fmt::format("{}({}, {})", pick.from_first ? "FIRST" : "LAST",
                                      name_of(pick.variable, match), pick.offset);
  return pick.back == 0 ? row : fmt::format("PREV({}, {})", row, pick.back);
}

std::string text_of(const pattern::Variable& variable) {
  return fmt::format("{}{{{},{}}}{}", variable.name, variable.min_rows,
                     variable.max_rows ? std::to_string(*variable.max_rows) : "",
                     variable.greedy ? " greedy" : "");
}

std::string text_of(const pattern::Skip& skip, const MatchSpec& match) {
  using enum pattern::Skip::Kind;
  if (skip.kind == to_next_row) return "to next row";
  if (skip.kind == past_last_row) return "past last row";
  return (skip.kind == to_first ? "to first " : "to last ") + name_of(skip.variable, match);
}

/// The formula's expressions, with each term as a call that is only ever shown and compared.
std::vector<ExprPtr> spelt_out(const Formula& formula, const MatchSpec& match, const Node& input) {
  const auto call = [](std::string name, const Type& type, std::vector<ExprPtr> arguments) {
    return std::make_shared<const Expr>(Expr::Call{.name = std::move(name)}, type, std::move(arguments),
                                        Span{});
  };
  std::vector<ExprPtr> terms;
  for (const pattern::Term& term : formula.terms) {
    if (const auto* lookup = std::get_if<Lookup>(&term)) {
      const ExprPtr column = input.ref(lookup->column);
      terms.push_back(call(text_of(lookup->row, match), column->type().with_nullable(true), {column}));
    } else if (const auto* summary = std::get_if<Summary>(&term)) {
      const AggregateCall& aggregate = summary->call;
      std::string name =
          fmt::format("{} OF {}", aggregate.function_text(), name_of(summary->variable, match));
      terms.push_back(call(std::move(name), aggregate.type, summary->arguments));
    } else {
      terms.push_back(call("MATCH_ROWTIME", std::get<pattern::MatchTime>(term).type, {}));
    }
  }
  std::vector<ExprPtr> exprs = formula.exprs;
  for (ExprPtr& expr : exprs) expr = substitute(expr, terms);
  return exprs;
}

}  // namespace

Match::Match(PlanPtr input, Spec spec, Origin origin)
    : Node{{std::move(input)}, std::move(origin)}, spec_{std::move(spec)} {
  Columns columns;
  for (const ExprPtr& measure : spec_.match.measures.exprs) {
    columns.push_back({spec_.names[columns.size()], measure->type(), attribute_of(*measure)});
  }
  set_output({std::move(columns)});
}

Description Match::describe() const {
  const MatchSpec& match = spec_.match;
  Description description{"Match", input()->columns()};
  description.add("by", match.key);
  describe_order(description, spec_.order);
  for (const pattern::Variable& variable : match.variables) {
    description.add("variable", text_of(variable)).add("as", spelt_out(variable.condition, match, *input()));
  }
  return description.add("within", match.within ? fmt::format("{} ms", *match.within) : "")
      .add("skip", text_of(match.skip, match))
      .add("measures", spelt_out(match.measures, match, *input()));
}

std::vector<ColumnUse> Match::reads(const ColumnUse& /*used*/) const {
  ColumnUse read = ColumnUse::none(input()->width());
  read.add(spec_.match.key);
  add_reads(read, spec_.order);
  for_each_term(spec_.match, [&](const pattern::Term& term) {
    if (const auto* lookup = std::get_if<Lookup>(&term)) read.add(lookup->column);
    if (const auto* summary = std::get_if<Summary>(&term)) read.add(summary->arguments);
  });
  return {read};
}

Rewritten Match::rebuilt(std::span<const Rewritten> inputs, const ColumnUse& /*used*/) const {
  const ColumnMap& map = inputs.front().map;
  Spec spec = spec_;
  spec.match.key = map(spec.match.key);
  spec.order = remapped(std::move(spec.order), map);
  for_each_term(spec.match, [&](pattern::Term& term) {
    if (auto* lookup = std::get_if<Lookup>(&term)) lookup->column = map(lookup->column);
    if (auto* summary = std::get_if<Summary>(&term)) summary->arguments = map(summary->arguments);
  });
  return {std::make_shared<Match>(inputs.front().node, std::move(spec), origin()),
          ColumnMap::identity(width())};
}

Stream Match::lower(Lowering& lowering) const {
  if (input()->updates()) {
    throw input_error("MATCH_RECOGNIZE needs rows that are never revised, but its input has updates");
  }
  MatchSpec match = spec_.match;
  match.input = types_of(input()->columns());
  match.overflow = lowering.settings().overflow;
  if (time() != TimeAttribute::processing) match.time_column = spec_.order.front().column;
  lowering.keeps("matches under way", match.within ? Retention::Bound::time : Retention::Bound::none);
  const Feed rows = Feed::by_key(sorted(lowering), match.key);
  return lowering.add(OperatorNode{pattern::make_match_recognize(std::move(match))}, {rows});
}

TimeAttribute Match::attribute_of(const Expr& measure) const {
  if (batch_mode()) return TimeAttribute::none;
  if (measure.is_call("PROCTIME")) return TimeAttribute::processing;
  const std::optional<int> term = as_column(measure);
  const bool is_match_time =
      term && std::holds_alternative<pattern::MatchTime>(spec_.match.measures.terms[*term]);
  return is_match_time ? time() : TimeAttribute::none;
}

Stream Match::sorted(Lowering& lowering) const {
  if (time() == TimeAttribute::processing) return lowering.input();
  const std::vector<int>& key = spec_.match.key;
  const std::vector<Type> types = types_of(input()->columns());
  const std::vector<SortColumn>& order = spec_.order;
  OperatorNode sort =
      batch_mode() ? lowering.timed(make_sort(types, order), "rows to be sorted", false)
                   : lowering.timed(
                         make_time_sort({types, order.front().column, {order.begin() + 1, order.end()}, key}),
                         "rows to be sorted");
  return lowering.add(std::move(sort), {Feed::by_key(lowering.input(), key)}).partitioned(key);
}

}  // namespace weir::plan
