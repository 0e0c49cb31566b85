#include "operators/pattern/formula_evaluator.hpp"

#include "operators/pattern/summary_collector.hpp"
#include "state/row_codec.hpp"
#include "weir/column_builder.hpp"

namespace weir::pattern {
namespace {

std::optional<RowNumber> locate(const RowPick& pick, const Candidate& candidate) {
  const RowRange rows = candidate.rows_of(pick.variable);
  if (pick.offset >= rows.size()) return std::nullopt;
  const RowNumber row = (pick.from_first ? rows.first + pick.offset : rows.end - 1 - pick.offset) - pick.back;
  return row >= 0 ? std::optional{row} : std::nullopt;
}

Column time_column(const Type& type, std::span<const Millis> times) {
  ColumnBuilder builder{type, static_cast<RowIndex>(times.size())};
  for (RowIndex row = 0; row < times.size(); ++row) builder.set<Timestamp>(row, {times[row]});
  return std::move(builder).finish();
}

}  // namespace

RowRange Candidate::rows_of(VariableRef variable) const {
  RowRange rows = attempt.rows_of(variable);
  if (tested && (!variable || variable == tested)) ++rows.end;
  return rows;
}

FormulaEvaluator::FormulaEvaluator(const Formula& formula, const MatchSpec& spec)
    : formula_{&formula}, spec_{&spec}, evaluator_{formula.exprs} {
  for (const Term& term : formula.terms) {
    if (const auto* lookup = std::get_if<Lookup>(&term)) {
      lookups_.push_back(*lookup);
      lookup_types_.push_back(spec.input[lookup->column]);
    } else if (const auto* summary = std::get_if<Summary>(&term)) {
      summaries_.push_back(std::make_unique<SummaryCollector>(*summary, spec));
    }
  }
}

FormulaEvaluator::FormulaEvaluator(FormulaEvaluator&&) noexcept = default;
FormulaEvaluator& FormulaEvaluator::operator=(FormulaEvaluator&&) noexcept = default;
FormulaEvaluator::~FormulaEvaluator() = default;

void FormulaEvaluator::add(const Candidate& candidate) {
  for (const Lookup& lookup : lookups_) {
    if (const std::optional<RowNumber> row = locate(lookup.row, candidate)) {
      looked_up_.append(packed_value_at(candidate.log[*row], spec_->input, lookup.column));
    } else {
      looked_up_.append(packed_nulls(1));
    }
  }
  looked_up_.end_row();
  for (const auto& summary : summaries_) summary->add(candidate.log, candidate.rows_of(summary->variable()));
  times_.push_back(candidate.time);
}

Batch FormulaEvaluator::take_values() {
  const Batch terms = take_terms();
  return terms.with_columns(evaluator_.evaluate(terms));
}

Selection FormulaEvaluator::take_matching() { return evaluator_.matching_rows(take_terms()); }

Selection FormulaEvaluator::matching_rows(const Batch& input) {
  std::vector<Column> columns;
  columns.reserve(formula_->terms.size());
  for (const Term& term : formula_->terms) columns.push_back(input.column(std::get<Lookup>(term).column));
  return evaluator_.matching_rows(input.with_columns(std::move(columns)));
}

Batch FormulaEvaluator::take_terms() {
  std::vector<Column> columns = unpack_rows(lookup_types_, looked_up_);
  looked_up_.clear();
  auto summary = summaries_.begin();
  for (std::ptrdiff_t i = 0; i < std::ssize(formula_->terms); ++i) {
    const Term& term = formula_->terms[i];
    if (const auto* time = std::get_if<MatchTime>(&term)) {
      columns.insert(columns.begin() + i, time_column(time->type, times_));
    } else if (std::holds_alternative<Summary>(term)) {
      columns.insert(columns.begin() + i, (*summary++)->take());
    }
  }
  Batch terms{std::move(columns), Selection::all(size())};
  times_.clear();
  return terms;
}

}  // namespace weir::pattern
