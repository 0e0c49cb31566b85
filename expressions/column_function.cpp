#include "expressions/column_function.hpp"

#include <algorithm>

#include "core/prefetch.hpp"

namespace weir {
namespace {

/// Long strings lie scattered over the buffer that they were read from. A loop that does little else has many
/// of their cache misses under way at once, which one that works on them has not.
void prefetch_text(const Column& column, const Selection& rows) {
  if (column.is_constant() || !column.type().is_text()) return;
  const ColumnView<StringRef> texts = column.view<StringRef>();
  for (const RowIndex row : rows) {
    if (texts.is_null(row)) continue;
    const std::string_view text = texts[row].view();
    prefetch(text.data());
    prefetch(text.data() + text.size());
  }
}

class ColumnKernel final : public Kernel {
public:
  ColumnKernel(ColumnFunction function, const Expr& call)
      : function_{std::move(function)},
        type_{call.type()},
        deterministic_{call.as<Expr::Call>()->deterministic} {}

  Column evaluate(Arguments& arguments, const Selection& rows) override {
    return compute(evaluate_inputs(arguments, rows), rows);
  }

  Selection select(Arguments& arguments, const Selection& rows, bool wanted) override {
    const std::vector<Column> inputs = evaluate_inputs(arguments, rows);
    if (!function_.filter || has_one_result(inputs)) return rows_where(compute(inputs, rows), rows, wanted);
    return function_.filter(inputs, function_.live_rows(inputs, rows), wanted);
  }

private:
  std::vector<Column> evaluate_inputs(Arguments& arguments, const Selection& rows) const {
    const size_t count = function_.input_count(arguments.size());
    std::vector<Column> inputs;
    inputs.reserve(count);
    for (size_t i = 0; i < count; ++i) inputs.push_back(arguments.evaluate(function_.argument_of(i), rows));
    for (const Column& input : inputs) prefetch_text(input, rows);
    return inputs;
  }

  bool has_one_result(std::span<const Column> inputs) const {
    return deterministic_ && std::ranges::all_of(inputs, &Column::is_constant);
  }

  Column compute(std::span<const Column> inputs, const Selection& rows) const {
    if (has_one_result(inputs)) return function_.apply(type_, inputs, Selection::all(1)).constant_of(0);
    return function_.apply(type_, inputs, rows);
  }

  ColumnFunction function_;
  Type type_;
  bool deterministic_;
};

}  // namespace

Selection ColumnFunction::live_rows(std::span<const Column> columns, Selection rows) const {
  for (size_t i = 0; i < columns.size(); ++i) {
    if (propagates_null(i)) rows = rows_with_value(columns[i], rows);
  }
  return rows;
}

Column ColumnFunction::apply(const Type& type, std::span<const Column> columns, const Selection& rows) const {
  const Selection live = live_rows(columns, rows);
  if (live.empty()) return Column::null(type);

  ColumnBuilder out{type, rows.bound()};
  if (live.size() < rows.size()) {
    for (const RowIndex row : rows.without(live)) out.set_null(row);
  }
  if (shares_text) {
    for (const Column& column : columns) out.keep_alive(column);
  }
  loop(columns, live, out);

  Column result = std::move(out).finish();
  if (failure && result.may_have_nulls()) {
    const NullsView nulls = result.nulls();
    for (const RowIndex row : live) {
      if (nulls.is_null(row)) throw failure(columns, row);
    }
  }
  return result;
}

KernelFactory kernel_of(ColumnFunction function) {
  return [function = std::move(function)](const Expr& call) -> std::unique_ptr<Kernel> {
    return std::make_unique<ColumnKernel>(function, call);
  };
}

}  // namespace weir
