#include "expressions/evaluator.hpp"

#include <algorithm>
#include <deque>
#include <optional>
#include <unordered_map>

#include "core/errors.hpp"
#include "expressions/kernel.hpp"
#include "weir/column_builder.hpp"

namespace weir {
namespace {

/// The values that a shared subexpression has been asked for so far in one batch.
class Memo {
public:
  Memo(Column values, Selection rows) : values_{std::move(values)}, rows_{std::move(rows)} {}

  const Column& values() const { return values_; }

  Selection missing(const Selection& rows) {
    if (rows_.is_range() && rows_[0] <= rows[0] && rows.bound() <= rows_.bound()) return {};
    if (known_.empty()) {
      known_.resize(rows_.bound());
      for (const RowIndex row : rows_) known_[row] = 1;
    }
    known_.resize(std::max<size_t>(known_.size(), rows.bound()));
    return rows.filter([known = known_.data()](RowIndex row) { return known[row] == 0; });
  }

  /// `more_rows` must all be missing.
  void extend(const Column& more_values, const Selection& more_rows) {
    std::vector<RowIndex> all_rows(rows_.size() + more_rows.size());
    std::ranges::merge(rows_, more_rows, all_rows.begin());
    ColumnBuilder merged{values_.type(), all_rows.back() + 1};
    merged.copy_rows(rows_, values_);
    merged.copy_rows(more_rows, more_values);
    *this = {std::move(merged).finish(), Selection{std::move(all_rows)}};
  }

private:
  Column values_;
  Selection rows_;
  /// A flag for each of `rows_`, made when first needed.
  std::vector<uint8_t> known_;
};

/// One distinct subexpression. Its kernel sees it as the way to its arguments.
class Step final : public Arguments {
public:
  /// `inputs` is where the columns of the current batch are found.
  Step(ExprPtr expr, std::vector<Step*> arguments, const std::span<const Column>& inputs)
      : expr_{std::move(expr)}, arguments_{std::move(arguments)}, inputs_{&inputs} {
    if (const auto* call = expr_->as<Expr::Call>()) kernel_ = call->make_kernel(*expr_);
  }

  const Expr& expr() const { return *expr_; }
  void share() { shared_ = !arguments_.empty() || kernel_ != nullptr; }
  void forget() { memo_.reset(); }

  /// A shared step computes each row at most once, whichever branches ask for it.
  Column value(const Selection& rows) {
    if (rows.empty()) return Column::null(expr_->type());
    if (!shared_) return compute(rows);
    if (!memo_) {
      memo_ = Memo{compute(rows), rows};
    } else if (const Selection missing = memo_->missing(rows); !missing.empty()) {
      memo_->extend(compute(missing), missing);
    }
    return memo_->values();
  }

  Selection matches(const Selection& rows, bool wanted) {
    if (rows.empty()) return rows;
    if (shared_ || !kernel_) return rows_where(value(rows), rows, wanted);
    try {
      return kernel_->select(*this, rows, wanted);
    } catch (Error& error) {
      throw located(std::move(error));
    }
  }

  size_t size() const override { return arguments_.size(); }
  Column evaluate(size_t index, const Selection& rows) override { return arguments_[index]->value(rows); }
  Selection select(size_t index, const Selection& rows, bool wanted) override {
    return arguments_[index]->matches(rows, wanted);
  }

private:
  Column compute(const Selection& rows) {
    if (const auto* column = expr_->as<Expr::ColumnRef>())
      return (*inputs_)[static_cast<size_t>(column->index)];
    if (const auto* literal = expr_->as<Expr::Literal>()) return literal->value;
    if (const auto* field = expr_->as<Expr::FieldRef>()) {
      // A field is NULL wherever its ROW is, and a filter has often taken those rows out.
      return evaluate(0, rows).child(static_cast<size_t>(field->index)).narrowed_to(rows);
    }
    try {
      return kernel_->evaluate(*this, rows);
    } catch (Error& error) {
      throw located(std::move(error));
    }
  }

  /// The innermost expression with a place in the SQL takes the blame.
  Error located(Error error) const {
    const Span& span = expr_->span();
    if (error.span().known() || !span.known()) return error;
    return std::move(error).at(span).within("in " + quoted_excerpt(span.text()));
  }

  ExprPtr expr_;
  std::vector<Step*> arguments_;
  const std::span<const Column>* inputs_;
  std::unique_ptr<Kernel> kernel_;
  bool shared_ = false;
  std::optional<Memo> memo_;
};

Selection matching(std::span<Step* const> conditions, Selection rows) {
  for (Step* condition : conditions) rows = condition->matches(rows, true);
  return rows;
}

std::vector<Column> values(std::span<Step* const> outputs, const Selection& rows) {
  std::vector<Column> columns;
  columns.reserve(outputs.size());
  for (Step* output : outputs) columns.push_back(output->value(rows));
  return columns;
}

}  // namespace

class Evaluator::Program {
public:
  explicit Program(std::vector<ExprPtr> expressions) {
    StepsByHash known;
    for (ExprPtr& expr : expressions) roots_.push_back(step_for(std::move(expr), known));
  }

  /// Lets the steps see a batch, and keeps nothing of it alive afterwards.
  class Run {
  public:
    Run(Program& program, const Batch& batch) : program_{&program} { program.inputs_ = batch.columns(); }
    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;
    ~Run() {
      for (Step& step : program_->steps_) step.forget();
    }

    std::span<Step* const> roots() const { return program_->roots_; }

  private:
    Program* program_;
  };

private:
  using StepsByHash = std::unordered_multimap<Hash, Step*>;

  Step* step_for(ExprPtr expr, StepsByHash& known) {
    const Hash hash = expr->hash();
    for (auto [entry, end] = known.equal_range(hash); entry != end; ++entry) {
      Step* step = entry->second;
      // RAND() written twice gives two numbers; one RAND() that is used twice gives one.
      if (expr->deterministic() ? step->expr() == *expr : &step->expr() == expr.get()) {
        step->share();
        return step;
      }
    }
    std::vector<Step*> arguments;
    const auto* call = expr->as<Expr::Call>();
    for (const ExprPtr& argument : expr->arguments()) {
      const bool is_prepared = arguments.empty() && call != nullptr && call->prepare != nullptr;
      arguments.push_back(step_for(is_prepared ? call->prepare(argument) : argument, known));
    }
    Step* step = &steps_.emplace_back(std::move(expr), std::move(arguments), inputs_);
    known.emplace(hash, step);
    return step;
  }

  std::deque<Step> steps_;
  std::vector<Step*> roots_;
  std::span<const Column> inputs_;
};

Evaluator::Evaluator(std::vector<ExprPtr> expressions)
    : program_{std::make_unique<Program>(std::move(expressions))} {}
Evaluator::Evaluator(Evaluator&&) noexcept = default;
Evaluator& Evaluator::operator=(Evaluator&&) noexcept = default;
Evaluator::~Evaluator() = default;

std::vector<Column> Evaluator::evaluate(const Batch& batch) {
  const Program::Run run{*program_, batch};
  return values(run.roots(), batch.rows());
}

Selection Evaluator::matching_rows(const Batch& batch) {
  const Program::Run run{*program_, batch};
  return matching(run.roots(), batch.rows());
}

Batch Evaluator::filter_and_evaluate(const Batch& batch, size_t conditions) {
  const Program::Run run{*program_, batch};
  const Selection rows = matching(run.roots().first(conditions), batch.rows());
  return rows.empty() ? Batch{}
                      : batch.select(rows).with_columns(values(run.roots().subspan(conditions), rows));
}

}  // namespace weir
