#include "formats/text/cells.hpp"

#include <algorithm>

namespace weir {

CellColumn::CellColumn(const Field& field, const FieldUse& use, std::string path)
    : type_{field.type}, path_{std::move(path)}, used_{use.used} {
  const Schema& fields = type_.fields();
  for (size_t i = 0; i < fields.size(); ++i) {
    if (!type_.is(TypeKind::row)) {
      children_.emplace_back(fields[i], use, path_);
      continue;
    }
    children_.emplace_back(fields[i], used_ ? use.field(i) : FieldUse{.used = false},
                           path_.empty() ? fields[i].name : path_ + '.' + fields[i].name);
    fields_by_name_.emplace(fields[i].name, i);
  }
}

CellColumn* CellColumn::find(std::string_view name) {
  const auto found = fields_by_name_.find(name);
  return found == fields_by_name_.end() ? nullptr : &children_[found->second];
}

void CellColumn::grow(size_t count) {
  const size_t size = cells().size();
  room_.resize(2 * (size + count));
  end_ = room_.data() + size;
}

void CellColumn::add_rows(RowIndex first, RowIndex count) {
  Cell* cell = room_for(count);
  for (RowIndex row = first; row < first + count; ++row) cell++->row = row;
  added_until(cell);
}

void CellColumn::add_list(RowIndex row, RowIndex size) {
  *room_for(1) = {.data = nullptr, .size = size, .row = row};
  ++end_;
  next_element_ += size;
}

bool CellColumn::has(RowIndex row) const {
  return (!cells().empty() && cells().back().row == row) ||
         (!stated_nulls_.empty() && stated_nulls_.back() == row);
}

void CellColumn::forget_from(RowIndex row) {
  if (!used_) return;
  const bool is_list = type_.is_nested() && !type_.is(TypeKind::row);
  if (row == 0) {
    end_ = room_.data();
    stated_nulls_.clear();
    next_element_ = 0;
  }
  for (; !cells().empty() && cells().back().row >= row; --end_) {
    if (is_list) next_element_ -= cells().back().size;
  }
  while (!stated_nulls_.empty() && stated_nulls_.back() >= row) stated_nulls_.pop_back();
  for (CellColumn& child : children_) child.forget_from(is_list ? next_element_ : row);
}

CellTable::CellTable(const Schema& columns, const FieldUse& use)
    : root_{{.type = Type::row(columns)}, use, ""} {
  for (const Field& column : columns) null_columns_.push_back(Column::null(column.type));
}

void CellTable::forget_from(RowIndex row) {
  root_.forget_from(row);
  origins_.resize(row);
}

void CellTable::clear() {
  forget_from(0);
  owned_text_.clear();
  free_text_ = {};
}

std::string_view CellTable::own(std::string_view text) {
  if (owned_text_.empty() || text.size() > free_text_.size()) {
    const size_t block_size = size_t{1024} << std::min<size_t>(owned_text_.size(), 8);
    auto block = std::make_shared<Buffer>(std::max(text.size(), block_size));
    free_text_ = {block->data(), block->size()};
    owned_text_.push_back(std::move(block));
  }
  const std::string_view owned{free_text_.data(), text.copy(free_text_.data(), text.size())};
  free_text_ = free_text_.subspan(text.size());
  return owned;
}

}  // namespace weir
