#include "expressions/expr.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>

#include "core/compare.hpp"

namespace weir {
namespace {

Hash hash_of(const Expr::ColumnRef& column) { return static_cast<Hash>(column.index); }
Hash hash_of(const Expr::FieldRef& field) { return static_cast<Hash>(field.index); }
Hash hash_of(const Expr::Call& call) { return hash_bytes(call.name); }

Hash hash_of(const Expr::Literal& literal) {
  std::vector<Hash> hashes;
  hash_rows({&literal.value, 1}, Selection::all(1), hashes);
  return hashes.front();
}

bool same_constant(const Column& left, const Column& right) {
  if (std::is_neq(compare_values(left, 0, right, 0))) return false;
  // The two zeros are equal, but do not always give the same results.
  return !left.type().is_floating() || left.is_null(0) ||
         std::signbit(left.at<double>(0)) == std::signbit(right.at<double>(0));
}

bool same_operation(const Expr& left, const Expr& right) {
  if (left.hash() != right.hash() || left.node().index() != right.node().index()) return false;
  if (left.type() != right.type() || left.arguments().size() != right.arguments().size()) return false;
  if (const auto* column = left.as<Expr::ColumnRef>())
    return column->index == right.as<Expr::ColumnRef>()->index;
  if (const auto* field = left.as<Expr::FieldRef>()) return field->index == right.as<Expr::FieldRef>()->index;
  if (const auto* call = left.as<Expr::Call>()) return right.is_call(call->name);
  return same_constant(left.as<Expr::Literal>()->value, right.as<Expr::Literal>()->value);
}

/// `compared` keeps the cost linear where subexpressions are shared.
bool equal(const Expr& left, const Expr& right, std::set<std::pair<const Expr*, const Expr*>>& compared) {
  if (&left == &right) return true;
  if (!same_operation(left, right)) return false;
  if (left.arguments().empty() || !compared.emplace(&left, &right).second) return true;
  return std::ranges::equal(left.arguments(), right.arguments(),
                            [&](const ExprPtr& a, const ExprPtr& b) { return equal(*a, *b, compared); });
}

ExprPtr rewrite_once(const ExprPtr& expr, const std::function<ExprPtr(const ExprPtr&)>& replace,
                     std::unordered_map<const Expr*, ExprPtr>& rewritten) {
  if (const auto known = rewritten.find(expr.get()); known != rewritten.end()) return known->second;
  ExprPtr result = replace(expr);
  if (!result) {
    std::vector<ExprPtr> arguments = expr->arguments();
    for (ExprPtr& argument : arguments) argument = rewrite_once(argument, replace, rewritten);
    result = with_arguments(expr, std::move(arguments));
  }
  return rewritten[expr.get()] = result;
}

}  // namespace

Expr::Expr(Node node, Type type, std::vector<ExprPtr> arguments, Span span)
    : node_{std::move(node)},
      type_{std::move(type)},
      arguments_{std::move(arguments)},
      span_{std::move(span)},
      hash_{hash_combine(std::visit([](const auto& kind) { return hash_of(kind); }, node_),
                         (node_.index() << 8U) + static_cast<size_t>(type_.kind()))} {
  if (const auto* call = as<Call>()) {
    fallible_ = call->fallible;
    deterministic_ = call->deterministic;
  }
  for (const ExprPtr& argument : arguments_) {
    fallible_ = fallible_ || argument->fallible();
    deterministic_ = deterministic_ && argument->deterministic();
    hash_ = hash_combine(hash_ + 1, argument->hash());
  }
}

bool Expr::is_call(std::string_view name) const {
  const auto* call = as<Call>();
  return call != nullptr && call->name == name;
}

bool operator==(const Expr& left, const Expr& right) {
  std::set<std::pair<const Expr*, const Expr*>> compared;
  return equal(left, right, compared);
}

ExprPtr column_ref(int index, Type type, Span span) {
  return std::make_shared<Expr>(Expr::ColumnRef{index}, std::move(type), std::vector<ExprPtr>{},
                                std::move(span));
}

ExprPtr literal(Column value, Span span) {
  Type type = value.type();
  return std::make_shared<Expr>(Expr::Literal{std::move(value)}, std::move(type), std::vector<ExprPtr>{},
                                std::move(span));
}

ExprPtr field_ref(ExprPtr row, int index, Span span) {
  const Type& field = row->type().fields().at(static_cast<size_t>(index)).type;
  Type type = field.with_nullable(field.nullable() || row->type().nullable());
  return std::make_shared<Expr>(Expr::FieldRef{index}, std::move(type), std::vector{std::move(row)},
                                std::move(span));
}

ExprPtr with_arguments(const ExprPtr& expr, std::vector<ExprPtr> arguments) {
  if (arguments == expr->arguments()) return expr;
  const bool nulls_as_before =
      std::ranges::equal(arguments, expr->arguments(), [](const ExprPtr& now, const ExprPtr& before) {
        return before->type().nullable() || !now->type().nullable();
      });
  return std::make_shared<Expr>(expr->node(),
                                expr->type().with_nullable(expr->type().nullable() || !nulls_as_before),
                                std::move(arguments), expr->span());
}

ExprPtr rewrite(const ExprPtr& expr, const std::function<ExprPtr(const ExprPtr&)>& replace) {
  std::unordered_map<const Expr*, ExprPtr> rewritten;
  return rewrite_once(expr, replace, rewritten);
}

std::vector<int> columns_used(const ExprPtr& expr) {
  std::set<int> columns;
  rewrite(expr, [&](const ExprPtr& part) {
    if (const auto* column = part->as<Expr::ColumnRef>()) columns.insert(column->index);
    return ExprPtr{};
  });
  return {columns.begin(), columns.end()};
}

}  // namespace weir
