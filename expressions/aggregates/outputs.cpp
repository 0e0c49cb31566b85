#include "expressions/aggregates/outputs.hpp"

#include "state/row_codec.hpp"

namespace weir {

void PackedOutput::push(std::string_view value) {
  values_.append(value);
  values_.end_row();
}

void PackedOutput::push_null() { push(packed_nulls(1)); }

Column PackedOutput::finish() && { return unpack_rows({&type_, 1}, values_).front(); }

void ListOutput::add(std::string_view element, std::string_view count) {
  elements_.append(element);
  elements_.append(count);
  elements_.end_row();
}

void ListOutput::end_list() {
  sizes_.emplace_back(static_cast<RowIndex>(elements_.size() - closed_elements_));
  closed_elements_ = elements_.size();
}

Column ListOutput::finish() && {
  ColumnBuilder lists{type_, static_cast<RowIndex>(sizes_.size())};
  for (RowIndex row = 0; row < lists.size(); ++row) {
    if (sizes_[row]) {
      lists.set_list(row, *sizes_[row]);
    } else {
      lists.set_null(row);
    }
  }
  const std::vector<Column> fields = unpack_rows(types_of(type_.fields()), elements_);
  const Selection all = Selection::all(static_cast<RowIndex>(elements_.size()));
  for (size_t field = 0; field < fields.size(); ++field) lists.child(field).copy_rows(all, fields[field]);
  return std::move(lists).finish();
}

}  // namespace weir
