#include "sql/planner/columns.hpp"

#include <numeric>

namespace weir::plan {
namespace {

void merge(FieldUse& use, const FieldUse& more) {
  if (!more.used) return;
  if (!use.used || more.fields.empty()) {
    use = more;
    return;
  }
  for (size_t field = 0; field < use.fields.size(); ++field) merge(use.fields[field], more.fields[field]);
}

/// The entry of `columns` for a column or for a field within one, which then counts as read in part. Null if
/// all of it is read already.
FieldUse* entry_for(const Expr& path, std::vector<FieldUse>& columns) {
  if (const auto* column = path.as<Expr::ColumnRef>()) return &columns[column->index];
  const Expr& row = *path.arguments().front();
  FieldUse* use = entry_for(row, columns);
  if (use == nullptr || (use->used && use->fields.empty())) return nullptr;
  if (!use->used) *use = {.fields = std::vector(row.type().fields().size(), FieldUse{.used = false})};
  return &use->fields[path.as<Expr::FieldRef>()->index];
}

/// Whether it is a column, or a field of such a path.
bool is_path(const Expr& expr) {
  if (expr.as<Expr::FieldRef>() != nullptr) return is_path(*expr.arguments().front());
  return expr.as<Expr::ColumnRef>() != nullptr;
}

}  // namespace

std::vector<Type> types_of(const Columns& columns) {
  std::vector<Type> types;
  types.reserve(columns.size());
  for (const OutputColumn& column : columns) types.push_back(column.type);
  return types;
}

Schema schema_of(const Columns& columns) {
  Schema schema;
  schema.reserve(columns.size());
  for (const OutputColumn& column : columns) schema.push_back({column.name, column.type});
  return schema;
}

std::vector<int> column_range(int first, int count) {
  std::vector<int> columns(count);
  std::iota(columns.begin(), columns.end(), first);
  return columns;
}

std::optional<WindowColumns> find_window(const Columns& columns, std::span<const int> among) {
  for (const int start : among) {
    const auto& bound = columns[start].window;
    if (!bound || bound->kind != WindowBound::Kind::start) continue;
    for (const int end : among) {
      if (columns[end].window == WindowBound{WindowBound::Kind::end, bound->windowing}) {
        return WindowColumns{bound->windowing, start, end};
      }
    }
  }
  return std::nullopt;
}

std::vector<int> ColumnUse::columns() const {
  std::vector<int> used = column_range(0, width());
  std::erase_if(used, [&](int column) { return !has(column); });
  return used;
}

ColumnUse ColumnUse::slice(int first, int count) const {
  ColumnUse part = none(0);
  part.columns_.assign(columns_.begin() + first, columns_.begin() + first + count);
  return part;
}

void ColumnUse::add(std::span<const int> columns) {
  for (const int column : columns) add(column);
}

void ColumnUse::add(const ExprPtr& expr, const FieldUse& result) {
  if (is_path(*expr)) {
    if (FieldUse* use = entry_for(*expr, columns_)) merge(*use, result);
  } else {
    rewrite(expr, [&](const ExprPtr& part) -> ExprPtr {
      if (!is_path(*part)) return nullptr;
      add(part);
      return part;
    });
  }
}

void ColumnUse::add(std::span<const ExprPtr> exprs) {
  for (const ExprPtr& expr : exprs) add(expr);
}

void ColumnUse::add(const ColumnUse& other) {
  for (int column = 0; column < other.width(); ++column) merge(columns_[column], other.of(column));
}

ColumnMap ColumnMap::keeping(const ColumnUse& used) { return picking(used.columns(), used.width()); }

ColumnMap ColumnMap::picking(std::span<const int> columns, int width) {
  std::vector<int> positions(width, gone);
  for (auto position = static_cast<int>(columns.size()) - 1; position >= 0; --position) {
    positions[columns[position]] = position;
  }
  return ColumnMap{std::move(positions)};
}

std::vector<int> ColumnMap::operator()(std::span<const int> columns) const {
  std::vector<int> moved;
  moved.reserve(columns.size());
  for (const int column : columns) moved.push_back(positions_[column]);
  return moved;
}

ExprPtr ColumnMap::operator()(const ExprPtr& expr) const {
  return rewrite(expr, [&](const ExprPtr& part) -> ExprPtr {
    const auto* column = part->as<Expr::ColumnRef>();
    if (column == nullptr) return nullptr;
    const int position = positions_[column->index];
    return position == column->index ? part : column_ref(position, part->type(), part->span());
  });
}

std::vector<ExprPtr> ColumnMap::operator()(std::span<const ExprPtr> exprs) const {
  std::vector<ExprPtr> moved;
  moved.reserve(exprs.size());
  for (const ExprPtr& expr : exprs) moved.push_back((*this)(expr));
  return moved;
}

ColumnMap ColumnMap::followed_by(const ColumnMap& more, int first) const {
  ColumnMap both = *this;
  for (const int position : more.positions_)
    both.positions_.push_back(position == gone ? gone : first + position);
  return both;
}

}  // namespace weir::plan
