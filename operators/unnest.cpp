#include "operators/unnest.hpp"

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
  Unnest(const TaskContext& context, UnnestSpec spec) : spec_{spec}, max_rows_{context.max_rows} {}

  Output on_changes(Port /*port*/, Batch batch) override {
    const Column& collections = batch.column(spec_.column);
    const ColumnView<ListRef> lists = collections.view<ListRef>();
    const bool is_multiset = collections.type().is(TypeKind::multiset);
    for (const RowIndex row : batch.rows()) {
      const ListRef list = lists.is_null(row) ? ListRef{} : lists[row];
      if (list.size == 0 && spec_.outer) add(row, no_row, 0);
      int64_t position = 0;
      for (RowIndex element = list.first; element < list.end(); ++element) {
        for (int64_t copies = is_multiset ? collections.child(1).at<int64_t>(element) : 1; copies > 0;
             --copies) {
          if (rows_.size() >= max_rows_ && batch.kind(rows_.back()) != ChangeKind::update_before)
            co_yield take(batch);
          add(row, element, ++position);
        }
      }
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

  Batch take(const Batch& input) {
    const Batch repeated = input.gather(rows_);
    std::vector<Column> columns{repeated.columns().begin(), repeated.columns().end()};
    for (const Column& column : element_columns(input.column(spec_.column)))
      columns.push_back(column.gather(elements_));
    if (spec_.with_ordinality) columns.push_back(position_column());
    rows_.clear();
    elements_.clear();
    positions_.clear();
    return repeated.with_columns(std::move(columns));
  }

  UnnestSpec spec_;
  RowIndex max_rows_;
  std::vector<RowIndex> rows_;
  std::vector<RowIndex> elements_;
  std::vector<int64_t> positions_;
};

}  // namespace

OperatorFactory make_unnest(UnnestSpec spec) {
  return [spec](const TaskContext& context) { return std::make_unique<Unnest>(context, spec); };
}

}  // namespace weir
