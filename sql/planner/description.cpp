#include "sql/planner/description.hpp"

#include <algorithm>

#include "core/ascii.hpp"
#include "core/sql_text.hpp"
#include "weir/print.hpp"

namespace weir::plan {
namespace {

/// Spells expressions much as SQL does.
class ExprWriter {
public:
  ExprWriter(const Columns& input, std::string& out)
      : input_{&input}, out_{&out}, end_{out.size() + budget} {}

  void write(const Expr& expr) {
    if (out_->size() > end_) {
      *out_ += "...";
    } else {
      std::visit([&](const auto& node) { write(node, expr); }, expr.node());
    }
  }

private:
  /// Shared subexpressions can make the full text exponentially long.
  static constexpr size_t budget = 400;

  void write(const Expr::ColumnRef& column, const Expr&) {
    const bool named = static_cast<size_t>(column.index) < input_->size();
    *out_ += named ? (*input_)[column.index].name : "$" + std::to_string(column.index);
  }

  void write(const Expr::Literal& constant, const Expr& expr) {
    if (constant.value.is_null(0)) {
      *out_ += "NULL";
      return;
    }
    const std::string text = value_text(constant.value, 0);
    *out_ += expr.type().is_text() ? quote_literal(text) : text;
  }

  void write(const Expr::FieldRef& field, const Expr& expr) {
    const Expr& row = *expr.arguments().front();
    write(row);
    *out_ += "." + row.type().fields()[field.index].name;
  }

  void write(const Expr::Call& call, const Expr& expr) {
    const bool is_operator = !ascii::is_letter(call.name.front()) || call.name == "AND" || call.name == "OR";
    const bool infix = is_operator && expr.arguments().size() > 1;
    *out_ += infix ? "(" : call.name + "(";
    for (size_t i = 0; i < expr.arguments().size(); ++i) {
      if (i > 0) *out_ += infix ? " " + call.name + " " : ", ";
      const bool last = out_->size() > end_;
      write(*expr.arguments()[i]);
      if (last) break;
    }
    if (call.name.ends_with("CAST")) *out_ += " AS " + expr.type().with_nullable(true).to_string();
    *out_ += ")";
  }

  const Columns* input_;
  std::string* out_;
  size_t end_;
};

bool same(const ExprPtr& left, const ExprPtr& right) { return left->deterministic() && *left == *right; }

}  // namespace

Description::Description(std::string title, Columns input)
    : title_{std::move(title)}, input_{std::move(input)} {}

Description& Description::add(std::string label, std::string text) {
  if (!text.empty()) items_.push_back({std::move(label), std::move(text), {}});
  return *this;
}

Description& Description::add(std::string label, std::vector<ExprPtr> exprs) {
  if (!exprs.empty()) items_.push_back({std::move(label), {}, std::move(exprs)});
  return *this;
}

Description& Description::add(std::string label, std::span<const int> columns) {
  std::vector<ExprPtr> exprs;
  for (const int column : columns) exprs.push_back(column_ref(column, input_[column].type));
  return add(std::move(label), std::move(exprs));
}

Description& Description::unshared() {
  shareable_ = false;
  return *this;
}

std::vector<ExprPtr> Description::exprs() const {
  std::vector<ExprPtr> all;
  for (const Item& item : items_) all.insert(all.end(), item.exprs.begin(), item.exprs.end());
  return all;
}

std::string Description::to_string() const {
  std::string out = title_;
  for (const Item& item : items_) {
    out += (&item == &items_.front() ? "(" : ", ") + item.label + "=[" + item.text;
    for (size_t i = 0; i < item.exprs.size(); ++i) {
      if (i > 0) out += ", ";
      ExprWriter{input_, out}.write(*item.exprs[i]);
    }
    out += &item == &items_.back() ? "])" : "]";
  }
  return out;
}

Hash Description::hash() const {
  Hash hash = hash_bytes(title_);
  for (const Item& item : items_) {
    hash = hash_combine(hash_combine(hash, hash_bytes(item.label)), hash_bytes(item.text));
    for (const ExprPtr& expr : item.exprs) hash = hash_combine(hash, expr->hash());
  }
  return hash;
}

bool operator==(const Description& left, const Description& right) {
  return left.shareable_ && left.title_ == right.title_ &&
         std::ranges::equal(left.items_, right.items_, [](const auto& one, const auto& other) {
           return one.label == other.label && one.text == other.text &&
                  std::ranges::equal(one.exprs, other.exprs, same);
         });
}

}  // namespace weir::plan
