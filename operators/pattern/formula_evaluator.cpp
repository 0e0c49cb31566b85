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
    : formula_{&formula},
      spec_{&spec},
      evaluator_{formula.exprs},
      null_row_{packed_nulls(spec.input.size())} {
  for (const Term& term : formula.terms) {
    if (const auto* lookup = std::get_if<Lookup>(&term)) {
      if (std::ranges::count(picks_, lookup->row, &PickedRows::pick) == 0) picks_.push_back({lookup->row});
    } else if (const auto* summary = std::get_if<Summary>(&term)) {
      summaries_.push_back(std::make_unique<SummaryCollector>(*summary, spec));
    }
  }
}

FormulaEvaluator::FormulaEvaluator(FormulaEvaluator&&) noexcept = default;
FormulaEvaluator& FormulaEvaluator::operator=(FormulaEvaluator&&) noexcept = default;
FormulaEvaluator::~FormulaEvaluator() = default;

void FormulaEvaluator::add(const Candidate& candidate) {
  for (PickedRows& picked : picks_) {
    const std::optional<RowNumber> row = locate(picked.pick, candidate);
    picked.rows.append(row ? candidate.log[*row] : null_row_);
    picked.rows.end_row();
  }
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
  std::vector<std::vector<Column>> unpacked;
  for (PickedRows& picked : picks_) {
    unpacked.push_back(unpack_rows(spec_->input, picked.rows));
    picked.rows.clear();
  }

  std::vector<Column> columns;
  auto summary = summaries_.begin();
  for (const Term& term : formula_->terms) {
    if (const auto* lookup = std::get_if<Lookup>(&term)) {
      const auto pick = std::ranges::find(picks_, lookup->row, &PickedRows::pick) - picks_.begin();
      columns.push_back(unpacked[pick][lookup->column]);
    } else if (const auto* time = std::get_if<MatchTime>(&term)) {
      columns.push_back(time_column(time->type, times_));
    } else {
      columns.push_back((*summary++)->take());
    }
  }
  Batch terms{std::move(columns), Selection::all(size())};
  times_.clear();
  return terms;
}

}  // namespace weir::pattern
