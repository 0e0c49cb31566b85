#include "expressions/user/adaptation.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/wording.hpp"
#include "expressions/casts/cast.hpp"
#include "expressions/casts/coercion.hpp"
#include "expressions/evaluator.hpp"
#include "expressions/kernel.hpp"
#include "weir/rows.hpp"

namespace weir {
namespace {

/// Whether some part may be NULL in `from` and not in `to`, which has the same structure.
bool needs_values(const Type& from, const Type& to) {
  if (from.nullable() && !to.nullable()) return true;
  return !std::ranges::equal(from.fields(), to.fields(),
                             [](const Field& a, const Field& b) { return !needs_values(a.type, b.type); });
}

Type nullable_throughout(const Type& type) {
  std::vector<Type> inner;
  for (const Field& field : type.fields()) inner.push_back(nullable_throughout(field.type));
  return (inner.empty() ? type : type.with_inner_types(inner)).with_nullable(true);
}

Selection elements_of(const Column& lists, const Selection& rows) {
  std::vector<RowIndex> elements;
  for (const RowIndex row : rows) {
    const ListRef list = lists.at<ListRef>(row);
    for (RowIndex element = list.first; element < list.end(); ++element) elements.push_back(element);
  }
  // Rows may share their elements, and need not hold them in order.
  if (!std::ranges::is_sorted(elements)) std::ranges::sort(elements);
  elements.erase(std::ranges::unique(elements).begin(), elements.end());
  return Selection{std::move(elements)};
}

bool holds_nulls(const Column& column) {
  return column.may_have_nulls() || std::ranges::any_of(column.children(), holds_nulls);
}

void require_values(const Column& column, const Type& type, const Selection& rows, const std::string& what) {
  if (!holds_nulls(column)) return;
  const Selection present = rows_with_value(column, rows);
  if (present.size() < rows.size() && !type.nullable()) {
    throw input_error("{} is NULL, but its type is {}", what, type.to_string())
        .hint("in C++, only a std::optional can be NULL");
  }
  if (type.fields().empty()) return;
  const bool is_row = type.is(TypeKind::row);
  const Selection inner = is_row ? present : elements_of(column, present);
  for (size_t i = 0; i < type.fields().size(); ++i) {
    const Field& field = type.fields()[i];
    require_values(column.child(i), field.type, inner,
                   (is_row ? "the field `" + field.name + "` of " : "an element of ") + what);
  }
}

class NullCheck final : public Kernel {
public:
  NullCheck(Type type, std::string what) : type_{std::move(type)}, what_{std::move(what)} {}

  Column evaluate(Arguments& arguments, const Selection& rows) override {
    const Column values = arguments.evaluate(0, rows);
    require_values(values, type_, rows, what_);
    return values.with_type(type_);
  }

private:
  Type type_;
  std::string what_;
};

bool converts(const Type& from, const Type& to) {
  if (can_cast_implicitly(from, to)) return true;
  if (!from.is_nested())
    return (from.is_integer() && to.is_integer()) || (from.is_floating() && to.is_floating());
  return from.kind() == to.kind() &&
         std::ranges::equal(from.fields(), to.fields(), converts, &Field::type, &Field::type);
}

ExprPtr adapted(const Schema& from, size_t column, const Field& to) {
  const Field& given = from[column];
  if (!converts(given.type, to.type) || !fields_line_up(given.type, to.type)) {
    throw input_error("`{}` is {}, which does not convert to {}", given.name,
                      given.type.with_nullable(true).to_string(), to.type.with_nullable(true).to_string());
  }
  return conformed(column_ref(static_cast<int>(column), given.type), to.type, ExprContext{},
                   "`" + given.name + "`");
}

size_t position_of(const std::string& name, const Schema& columns) {
  const auto found = std::ranges::find(columns, name, &Field::name);
  if (found != columns.end()) return found - columns.begin();
  const std::vector<std::string> names = names_of(columns);
  throw input_error("there is no `{}` among `{}`", name, joined(names, "`, `"))
      .hint("the members of a struct and the columns are matched by name")
      .hint(did_you_mean(name, names));
}

void require_same_count(const Schema& from, const Schema& to) {
  if (from.size() != to.size())
    throw input_error("rows of {} cannot become rows of {}", counted(from.size(), "column"), to.size());
}

/// A copy has evaluators of its own.
class Converter {
public:
  Converter(std::vector<ExprPtr> columns, Schema to) : columns_{std::move(columns)}, to_{std::move(to)} {
    for (const ExprPtr& column : columns_) evaluators_.emplace_back(std::vector{column});
  }
  Converter(const Converter& other) : Converter{other.columns_, other.to_} {}
  Converter& operator=(const Converter&) = delete;
  ~Converter() = default;

  Batch operator()(const Batch& batch) {
    std::vector<Column> columns;
    columns.reserve(to_.size());
    for (size_t i = 0; i < to_.size(); ++i) {
      const Column column = convert(i, batch);
      columns.push_back(column.type() == to_[i].type ? column : column.with_type(to_[i].type));
    }
    return batch.with_columns(std::move(columns));
  }

private:
  Column convert(size_t index, const Batch& batch) {
    if (const auto* same = columns_[index]->as<Expr::ColumnRef>()) return batch.column(same->index);
    try {
      return evaluators_[index].evaluate(batch).front();
    } catch (Error& error) {
      throw std::move(error).within("column `" + to_[index].name + "`");
    }
  }

  std::vector<ExprPtr> columns_;
  Schema to_;
  std::vector<Evaluator> evaluators_;
};

}  // namespace

ExprPtr conformed(ExprPtr value, const Type& type, const ExprContext& context, std::string what) {
  const bool needs_check =
      value->type().is(TypeKind::null) ? !type.nullable() : needs_values(value->type(), type);
  if (!needs_check) return cast(std::move(value), type, context);
  const Span span = value->span();
  Expr::Call check{
      .name = "NOT_NULL",
      .make_kernel = [what = std::move(what)](
                         const Expr& call) { return std::make_unique<NullCheck>(call.type(), what); },
      .fallible = true};
  return std::make_shared<Expr>(
      std::move(check), type, std::vector{cast(std::move(value), nullable_throughout(type), context)}, span);
}

bool fields_line_up(const Type& from, const Type& to) {
  const Schema& given = from.fields();
  for (size_t i = 0; i < std::min(given.size(), to.fields().size()); ++i) {
    const Field& wanted = to.fields()[i];
    const bool is_elsewhere =
        given[i].name != wanted.name && std::ranges::count(given, wanted.name, &Field::name) > 0;
    if (is_elsewhere || !fields_line_up(given[i].type, wanted.type)) return false;
  }
  return true;
}

std::vector<ExprPtr> adapted_columns(const Schema& from, const RowShape& to) {
  if (!to.named) require_same_count(from, to.columns);
  std::vector<ExprPtr> columns;
  columns.reserve(to.columns.size());
  for (const Field& wanted : to.columns)
    columns.push_back(adapted(from, to.named ? position_of(wanted.name, from) : columns.size(), wanted));
  return columns;
}

RowAdapter RowAdapter::reading(const Schema& from, const RowShape& to) {
  return RowAdapter{Converter{adapted_columns(from, to), to.columns}};
}

RowAdapter RowAdapter::writing(const RowShape& from, const Schema& to) {
  if (!from.named) return reading(from.columns, {to});
  std::vector<ExprPtr> columns(to.size());
  for (size_t given = 0; given < from.columns.size(); ++given) {
    const size_t position = position_of(from.columns[given].name, to);
    columns[position] = adapted(from.columns, given, to[position]);
  }
  for (size_t i = 0; i < to.size(); ++i) {
    if (columns[i] != nullptr) continue;
    if (!to[i].type.nullable()) throw input_error("the rows have no `{}`, which is NOT NULL", to[i].name);
    columns[i] = literal(Column::null(to[i].type));
  }
  return RowAdapter{Converter{std::move(columns), to}};
}

}  // namespace weir
