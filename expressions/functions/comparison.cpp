#include <algorithm>

#include "core/errors.hpp"
#include "expressions/casts/cast.hpp"
#include "expressions/casts/coercion.hpp"
#include "expressions/folding.hpp"
#include "expressions/functions/comparators.hpp"
#include "expressions/functions/families.hpp"

namespace weir {
namespace {

/// Up to this many items, comparing with each is faster than hashing.
constexpr size_t longest_scanned_list = 6;

Error incomparable(const CallSite& call, const Type& left, const Type& right) {
  return call
      .error(fmt::format("cannot compare {} with {}", left.with_nullable(true).to_string(),
                         right.with_nullable(true).to_string()))
      .hint("CAST one to the type of the other");
}

Type type_to_compare_in(const CallSite& call, const Type& left, const Type& right) {
  if (auto type = comparison_type(left, right)) return *type;
  throw incomparable(call, left, right);
}

/// `value` in a form that compares with values of `type`. A cast that would change no value is left out,
/// and so is one that would lose digits.
ExprPtr comparable(const CallSite& call, const ExprPtr& value, const Type& type) {
  const Type& own = value->type();
  if (own.is_exact_numeric() && type.is(TypeKind::decimal)) {
    const bool holds_both = type.precision() < Type::max_decimal_precision;
    if (!holds_both) return cast(value, as_decimal(own), call.context());
    if (own.is(TypeKind::decimal) && own.scale() == type.scale()) return value;
  }
  const bool alike =
      own.storage() == type.storage() && own.is(TypeKind::timestamp) == type.is(TypeKind::timestamp);
  const bool as_it_is = alike && !own.is_nested() && !own.is(TypeKind::decimal) && !own.is(TypeKind::null);
  if (as_it_is) return value;
  ExprPtr converted = cast(value, type, call.context());
  if (const Column* text = constant_value(*value);
      own.is_text() && text != nullptr && constant_value(*converted) == nullptr) {
    throw input_error("{} is compared with a {}, but is not one",
                      quoted_excerpt(text->at<StringRef>(0).view()), type.with_nullable(true).to_string())
        .at(value->span());
  }
  return converted;
}

ExprPtr field_of(const ExprPtr& row, size_t index) {
  return row->is_call("ROW") ? row->arguments()[index]
                             : fold(field_ref(row, static_cast<int>(index), row->span()));
}

/// `(a, b) = (c, d)` means `a = c AND b = d`, so a NULL field makes it unknown.
ExprPtr compare_fields(const CallSite& call) {
  std::vector<ExprPtr> comparisons(call.type(0).fields().size());
  for (size_t i = 0; i < comparisons.size(); ++i) {
    comparisons[i] = call.call("=", {field_of(call.argument(0), i), field_of(call.argument(1), i)});
  }
  return call.call("AND", std::move(comparisons));
}

ExprPtr compare(CallSite& call, Relation relation, const std::vector<size_t>& operands) {
  const Type type = type_to_compare_in(call, call.type(0), call.type(1));
  for (const size_t i : operands) call.replace(i, comparable(call, call.argument(i), type));
  return call.compute(Type::boolean(), comparator(relation, call.type(operands[0]), call.type(operands[1])),
                      operands);
}

bool is_written_out_row(const ExprPtr& value) {
  return value->is_call("ROW") || (value->type().is(TypeKind::row) && constant_value(*value) != nullptr);
}

/// Flink tests text and numbers for order but not for equality, and takes text that is no time for NULL.
void prepare_text_for_equality(CallSite& call) {
  for (const size_t i : {0, 1}) {
    if (!call.type(i).is_text()) continue;
    const Type& other = call.type(1 - i);
    if (other.is_numeric()) throw incomparable(call, call.type(0), call.type(1));
    if (other.is_datetime() && constant_value(*call.argument(i)) == nullptr) {
      call.replace(i, try_cast(call.argument(i), other, call.context()));
    }
  }
}

ExprPtr resolve_equal(CallSite& call) {
  prepare_text_for_equality(call);
  const bool same_width = call.type(0).fields().size() == call.type(1).fields().size();
  if (same_width && std::ranges::all_of(call.arguments(), is_written_out_row)) return compare_fields(call);
  return compare(call, Relation::equal, {0, 1});
}

ExprPtr resolve_not_equal(CallSite& call) {
  prepare_text_for_equality(call);
  return compare(call, Relation::not_equal, {0, 1});
}

Resolver ordering(Relation relation, std::vector<size_t> operands) {
  return [relation, operands = std::move(operands)](CallSite& call) {
    return compare(call, relation, operands);
  };
}

ExprPtr resolve_distinct(CallSite& call) {
  prepare_text_for_equality(call);
  const Type type = type_to_compare_in(call, call.type(0), call.type(1));
  for (const size_t i : {0, 1}) call.replace(i, comparable(call, call.argument(i), type));
  const auto loop = [differ = comparator(Relation::not_equal, call.type(0), call.type(1))](
                        std::span<const Column> inputs, const Selection& rows, ColumnBuilder& out) {
    for (const RowIndex row : rows) out.set<bool>(row, inputs[0].is_null(row) != inputs[1].is_null(row));
    differ.loop(inputs, differ.live_rows(inputs, rows), out);
  };
  return call.compute(Type::boolean(), {.loop = loop, .sees_null = ColumnFunction::all_inputs});
}

Resolver null_test(bool negated) {
  const auto loop = [negated](std::span<const Column> inputs, const Selection& rows, ColumnBuilder& out) {
    const NullsView nulls = inputs[0].nulls();
    bool* results = out.values<bool>();
    for (const RowIndex row : rows) results[row] = nulls.is_null(row) != negated;
  };
  const auto filter = [negated](std::span<const Column> inputs, const Selection& rows, bool wanted) {
    const Selection with_value = rows_with_value(inputs[0], rows);
    return wanted == negated ? with_value : rows.without(with_value);
  };
  return [=](CallSite& call) {
    return call.compute(Type::boolean(),
                        {.loop = loop, .sees_null = ColumnFunction::all_inputs, .filter = filter});
  };
}

ExprPtr between(const CallSite& call, size_t low, size_t high) {
  return call.call("AND", {call.call(">=", {call.argument(0), call.argument(low)}),
                           call.call("<=", {call.argument(0), call.argument(high)})});
}

/// Null unless the items are constants that one scalar type holds exactly.
ExprPtr look_up_in_set(CallSite call) {
  Type type = call.type(0);
  for (const ExprPtr& item : call.arguments()) type = type_to_compare_in(call, type, item->type());
  if (type.is_nested()) return nullptr;
  if (type.is(TypeKind::decimal) && type.precision() == Type::max_decimal_precision) return nullptr;
  std::vector<Column> constants;
  for (size_t i = 0; i < call.size(); ++i) {
    call.replace(i, comparable(call, call.argument(i), type));
    if (i == 0) continue;
    const Column* constant = constant_value(*call.argument(i));
    if (constant == nullptr) return nullptr;
    constants.push_back(*constant);
  }
  return call.compute(Type::boolean(), membership_test(constants));
}

ExprPtr resolve_in(CallSite& call) {
  // Text is looked for among numbers by their spelling, so a word is simply not there.
  for (size_t i = 1; i < call.size() && call.type(0).is_text(); ++i) {
    if (call.type(i).is_numeric()) call.cast(i, Type::string());
  }
  if (call.size() - 1 > longest_scanned_list) {
    if (ExprPtr lookup = look_up_in_set(call)) return lookup;
  }
  std::vector<ExprPtr> tests;
  for (size_t i = 1; i < call.size(); ++i) {
    std::vector<ExprPtr> operands{call.argument(0), call.argument(i)};
    const Type type = type_to_compare_in(call, call.type(0), call.type(i));
    // Unlike `=`, IN compares text with numbers.
    for (ExprPtr& operand : operands) {
      if (operand->type().is_text()) operand = comparable(call, operand, type);
    }
    tests.push_back(call.call("=", std::move(operands)));
  }
  return call.call("OR", std::move(tests));
}

}  // namespace

void add_comparison_functions(FunctionRegistry& registry) {
  const std::vector<Parameter> two{param::any, param::any};
  const std::vector<Parameter> three{param::any, param::any, param::any};
  registry.begin_family("Comparison");
  registry.add({"=", "a = b", "Whether the two are equal; NULL if either is NULL."})
      .overload(two, resolve_equal);
  registry.add({"<>", "a <> b", "Whether the two differ; NULL if either is NULL."})
      .overload(two, resolve_not_equal);
  registry.add({"<", "a < b", "Whether `a` is less than `b`."})
      .overload(two, ordering(Relation::less, {0, 1}));
  registry.add({"<=", "a <= b", "Whether `a` is at most `b`."})
      .overload(two, ordering(Relation::less_or_equal, {0, 1}));
  registry.add({">", "a > b", "Whether `a` is greater than `b`."})
      .overload(two, ordering(Relation::less, {1, 0}));
  registry.add({">=", "a >= b", "Whether `a` is at least `b`."})
      .overload(two, ordering(Relation::less_or_equal, {1, 0}));
  registry.add({"IS NULL", "a IS NULL", "Whether `a` is NULL."}).overload({param::any}, null_test(false));
  registry.add({"IS NOT NULL", "a IS NOT NULL", "Whether `a` has a value."})
      .overload({param::any}, null_test(true));
  registry
      .add({"IS DISTINCT FROM", "a IS [NOT] DISTINCT FROM b",
            "Whether the two differ, with NULL equal to NULL."})
      .overload(two, resolve_distinct);
  registry
      .add({"BETWEEN", "x [NOT] BETWEEN low AND high", "Whether `x` is at least `low` and at most `high`."})
      .overload(three, [](CallSite& call) { return between(call, 1, 2); });
  registry
      .add({"BETWEEN SYMMETRIC", "x [NOT] BETWEEN SYMMETRIC a AND b",
            "As BETWEEN, with the bounds in either order."})
      .overload(three,
                [](CallSite& call) { return call.call("OR", {between(call, 1, 2), between(call, 2, 1)}); });
  registry
      .add({"IN", "x [NOT] IN (a, ...)", "Whether `x` equals an item; NULL instead of FALSE if one is NULL."})
      .overload({param::any, param::any, param::repeated(param::any)}, resolve_in);
}

}  // namespace weir
