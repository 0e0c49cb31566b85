#include "weir/column.hpp"

#include <algorithm>

#include "weir/column_builder.hpp"

namespace weir {
namespace {

bool holds_lists(const Type& type) {
  return type.storage() == Storage::list || std::ranges::any_of(type.fields(), holds_lists, &Field::type);
}

Column copy_of(const Column& column, std::span<const RowIndex> rows) {
  ColumnBuilder builder{column.type(), static_cast<RowIndex>(rows.size())};
  builder.gather(0, column, rows);
  return std::move(builder).finish();
}

}  // namespace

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

Column Column::narrowed_to(const Selection& rows) const {
  if (!may_have_nulls() || is_constant()) return *this;
  const auto is_null = [flags = nulls()](RowIndex row) { return flags.is_null(row); };
  if (std::ranges::any_of(rows, is_null)) return *this;
  Data data = *data_;
  data.nulls = nullptr;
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
  if (!holds_lists(type())) return copy_of(*this, rows);

  // Elements are shared, like the bytes of strings, so that repeating a row does not repeat its collections.
  const auto sharing_elements = [rows](const auto& recur, const Column& from) -> Column {
    if (!holds_lists(from.type())) return copy_of(from, rows);
    const bool is_row = from.type().storage() == Storage::row;
    Data shell = *from.data_;
    shell.type = is_row ? Type::row({}) : Type::bigint();
    shell.children.clear();
    Data data = *copy_of(Column{std::move(shell)}, rows).data_;
    data.type = from.type();
    for (const Column& child : from.children()) data.children.push_back(is_row ? recur(recur, child) : child);
    return Column{std::move(data)};
  };
  return sharing_elements(sharing_elements, *this);
}

void Column::list_buffers(std::vector<const Buffer*>& buffers) const {
  buffers.push_back(data_->values.get());
  if (may_have_nulls()) buffers.push_back(data_->nulls.get());
  for (const BufferPtr& text : data_->text) buffers.push_back(text.get());
  for (const Column& child : children()) child.list_buffers(buffers);
}

}  // namespace weir
