#include "weir/column.hpp"

#include <algorithm>

#include "weir/column_builder.hpp"

namespace weir {

Column::Column(Data data) : data_{std::make_shared<const Data>(std::move(data))} {}

Column Column::null(const Type& type) {
  ColumnBuilder builder{type, 1};
  builder.set_null(0);
  return std::move(builder).finish_constant();
}

Column Column::with_type(const Type& type) const {
  if (type == data_->type) return *this;
  Data data = *data_;
  data.type = type;
  for (size_t i = 0; i < data.children.size(); ++i) {
    data.children[i] = data.children[i].with_type(type.fields()[i].type);
  }
  return Column{std::move(data)};
}

Column Column::repeating_first_row() const {
  Data data = *data_;
  data.size = 1;
  data.row_mask = 0;
  if (type().is(TypeKind::row)) {
    for (Column& field : data.children) field = field.repeating_first_row();
  }
  return Column{std::move(data)};
}

Column Column::constant_of(RowIndex row) const {
  ColumnBuilder builder{type(), 1};
  builder.copy_value(0, *this, row);
  return std::move(builder).finish_constant();
}

Column Column::gather(std::span<const RowIndex> rows) const {
  const auto adds_nulls = [&] { return std::ranges::find(rows, no_row) != rows.end(); };
  if (is_constant() && (is_null(0) || !adds_nulls())) return *this;
  ColumnBuilder builder{type(), static_cast<RowIndex>(rows.size())};
  builder.gather(0, *this, rows);
  return std::move(builder).finish();
}

void Column::list_buffers(std::vector<const Buffer*>& buffers) const {
  buffers.push_back(data_->values.get());
  if (may_have_nulls()) buffers.push_back(data_->nulls.get());
  for (const BufferPtr& text : data_->text) buffers.push_back(text.get());
  for (const Column& child : children()) child.list_buffers(buffers);
}

}  // namespace weir
