#pragma once

#include <span>
#include <string_view>

#include "operators/pattern/match_recognize.hpp"
#include "sql/binder/expressions.hpp"

namespace weir::binder {

/// The position of a variable in the pattern. Throws if it has none.
int position_of(const syntax::Identifier& name, std::span<const pattern::Variable> variables);

/// Binds the expressions of MEASURES, or one of DEFINE. What they read of a match becomes a formula's terms.
class FormulaBinder {
public:
  /// `scope` names the input's columns. It and `variables` must outlive the binder.
  FormulaBinder(const Context& context, const Scope& scope, std::span<const pattern::Variable> variables,
                std::string_view clause);

  void add_value(const syntax::Expression& expression);
  void add_condition(const syntax::Expression& expression);
  /// A column of the input, as the match's last row has it.
  void add_column(int column, const Type& type);

  pattern::Formula finish() && { return std::move(formula_); }

private:
  /// What the calls around a name say about the row that it stands for.
  struct Place {
    pattern::RowPick pick;
    /// The innermost of those calls, if any.
    std::string_view inside;
    bool in_aggregate = false;
    /// Inside such a call: the variable of the first name, which all others must have too.
    std::optional<pattern::VariableRef>* variable = nullptr;
  };

  ExpressionBinder binder_at(const Place& place);
  ExprPtr intercept(const syntax::Expression& expression, const Place& place);
  ExprPtr bind_name(const syntax::Name& name, const Place& place);
  ExprPtr bind_navigation(const syntax::Call& call, const Span& span, Place place);
  ExprPtr bind_aggregate(const syntax::Call& call, const Span& span);
  ExprPtr bind_match_time(const syntax::Call& call, const Span& span, const Place& place);
  pattern::VariableRef variable_of(const syntax::Name& name) const;
  ExprPtr look_up(const pattern::Lookup& lookup, const Type& type);
  ExprPtr add_term(pattern::Term term, Type type, const Span& span);

  Context context_;
  const Scope* scope_;
  std::span<const pattern::Variable> variables_;
  std::string_view clause_;
  pattern::Formula formula_;
};

}  // namespace weir::binder
