#include "operators/unnest.hpp"

#include "expressions/evaluator.hpp"
#include "weir/column_builder.hpp"

namespace weir {
namespace {

/// The columns that hold what a collection's elements become.
std::span<const Column> element_columns(const Column& collections) {
  if (collections.type().is(TypeKind::map)) return collections.children();
  const Column& elements = collections.child(0);
  return elements.type().is(TypeKind::row) ? elements.children() : collections.children().first(1);
}

class Unnest final : public Operator {
public:
  Unnest(const TaskContext& context, UnnestSpec spec) : spec_{std::move(spec)}, max_rows_{context.max_rows} {
    if (spec_.condition) condition_.emplace(std::vector{spec_.condition});
  }

  Output on_changes(Port /*port*/, Batch batch) override {
    const Column& collections = batch.column(spec_.column);
    const ColumnView<ListRef> lists = collections.view<ListRef>();
    const bool is_multiset = collections.type().is(TypeKind::multiset);
    for (const RowIndex row : batch.rows()) {
      const ListRef list = lists.is_null(row) ? ListRef{} : lists[row];
      int64_t position = 0;
      for (RowIndex element = list.first; element < list.end(); ++element) {
        for (int64_t copies = is_multiset ? collections.child(1).at<int64_t>(element) : 1; copies > 0;
             --copies) {
          if (rows_.size() >= max_rows_ && batch.kind(rows_.back()) != ChangeKind::update_before)
            co_yield take(batch);
          add(row, element, ++position);
        }
      }
      if (spec_.outer && (list.size == 0 || condition_)) add(row, no_row, 0);
    }
    co_yield take(batch);
  }

private:
  void add(RowIndex row, RowIndex element, int64_t position) {
    rows_.push_back(row);
    elements_.push_back(element);
    positions_.push_back(position);
  }

  Column position_column() const {
    ColumnBuilder builder{Type::integer(), static_cast<RowIndex>(positions_.size())};
    for (RowIndex i = 0; i < builder.size(); ++i) {
      builder.set<int64_t>(i, positions_[i]);
      if (elements_[i] == no_row) builder.set_null(i);
    }
    return std::move(builder).finish();
  }

  /// The elements of each row are followed by its padding, which stays only if none of them passed.
  Selection passing(const Batch& lines) {
    const auto is_element = [this](RowIndex line) { return elements_[line] != no_row; };
    const Batch candidates = lines.select(lines.rows().filter(is_element));
    std::vector<bool> passes(rows_.size());
    if (!candidates.empty()) {
      for (const RowIndex line : condition_->matching_rows(candidates)) passes[line] = true;
    }
    for (const RowIndex line : lines.rows()) {
      if (!is_element(line)) passes[line] = !row_has_match_;
      row_has_match_ = is_element(line) && (row_has_match_ || passes[line]);
    }
    return lines.rows().filter([&](RowIndex line) -> bool { return passes[line]; });
  }

  Batch take(const Batch& input) {
    std::vector<Column> kept{input.columns().begin(), input.columns().end()};
    if (!spec_.repeats_collection) kept[spec_.column] = Column::null(kept[spec_.column].type());
    const Batch repeated = input.with_columns(std::move(kept)).gather(rows_);
    std::vector<Column> columns{repeated.columns().begin(), repeated.columns().end()};
    for (const Column& column : element_columns(input.column(spec_.column)))
      columns.push_back(column.gather(elements_));
    if (spec_.with_ordinality) columns.push_back(position_column());
    Batch lines = repeated.with_columns(std::move(columns));
    if (condition_) lines = lines.select(passing(lines));
    rows_.clear();
    elements_.clear();
    positions_.clear();
    return lines;
  }

  UnnestSpec spec_;
  RowIndex max_rows_;
  std::optional<Evaluator> condition_;
  /// Outlives a batch of output, which may end among the elements of a row.
  bool row_has_match_ = false;
  std::vector<RowIndex> rows_;
  std::vector<RowIndex> elements_;
  std::vector<int64_t> positions_;
};

}  // namespace

OperatorFactory make_unnest(UnnestSpec spec) {
  return [spec = std::move(spec)](const TaskContext& context) {
    return std::make_unique<Unnest>(context, spec);
  };
}

}  // namespace weir
