#include <algorithm>

#include "core/errors.hpp"
#include "expressions/casts/coercion.hpp"
#include "expressions/functions/distinct_values.hpp"
#include "expressions/functions/elements.hpp"
#include "expressions/functions/families.hpp"
#include "expressions/text/text_buffer.hpp"

namespace weir {
namespace {

using Inputs = std::span<const Column>;
using Collect = void (*)(Inputs inputs, RowIndex row, Elements& out);
constexpr uint32_t second_input = 0b10;

/// Casts an array and a value so that the elements and the value have one type, and returns that type.
Type unify_with_element(CallSite& call) {
  const Type element = call.type(0).element();
  const auto common = common_type(element, call.type(1));
  if (!common)
    throw call.error(
        1, fmt::format("the elements of the array are {}", element.with_nullable(true).to_string()));
  call.cast(0, Type::array(common->with_nullable(element.nullable())));
  call.cast(1, *common);
  return *common;
}

/// A function of arrays that gives an array of their common type.
Resolver from_arrays(Collect collect) {
  return [collect](CallSite& call) {
    const Type type = call.unify_all();
    return call.compute(type, list_function(collect));
  };
}

/// A function that gives an array of the type of its first argument.
Resolver rearranging(Collect collect) {
  return [collect](CallSite& call) { return call.compute(call.type(0), list_function(collect)); };
}

Resolver adding(Collect collect) {
  return [collect](CallSite& call) {
    const Type element = unify_with_element(call);
    return call.nullable(call.any_nullable())
        .compute(Type::array(element), list_function(collect, second_input));
  };
}

void append(Inputs inputs, RowIndex row, Elements& out) {
  append_elements(out, inputs[0], row);
  out.push_back({&inputs[1], row});
}

void prepend(Inputs inputs, RowIndex row, Elements& out) {
  out.push_back({&inputs[1], row});
  append_elements(out, inputs[0], row);
}

void remove_value(Inputs inputs, RowIndex row, Elements& out) {
  append_elements(out, inputs[0], row);
  std::erase(out, Element{&inputs[1], row});
}

void chain(Inputs inputs, RowIndex row, Elements& out) {
  for (const Column& input : inputs) append_elements(out, input, row);
}

void unite(Inputs inputs, RowIndex row, Elements& out) {
  chain(inputs, row, out);
  DistinctValues<Element> seen;
  std::erase_if(out, [&](const Element& element) { return !seen.add(element).second; });
}

/// The distinct elements of the first array that are in the second, or that are not.
template <bool InSecond>
void keep_by_membership(Inputs inputs, RowIndex row, Elements& out) {
  DistinctValues<Element> second;
  for (const Element element : elements_of(inputs[1], row)) second.add(element);
  unite(inputs.first(1), row, out);
  // They are distinct, so adding one to `second` does not change the answer for another.
  std::erase_if(out, [&](const Element& element) { return second.add(element).second == InSecond; });
}

void reverse(Inputs inputs, RowIndex row, Elements& out) {
  append_elements(out, inputs[0], row);
  std::ranges::reverse(out);
}

/// A negative position counts from the end, and 0 is taken for 1.
void slice(Inputs inputs, RowIndex row, Elements& out) {
  const ListRef list = inputs[0].at<ListRef>(row);
  const int64_t size = list.size;
  const auto position = [&](const Column& input) {
    const int64_t given = input.at<int64_t>(row);
    const int64_t from_start = given < 0 ? given + size + 1 : given;
    return from_start == 0 ? 1 : from_start;
  };
  const int64_t last = inputs.size() > 2 ? std::min(position(inputs[2]), size) : size;
  for (int64_t i = std::max<int64_t>(position(inputs[1]), 1); i <= last; ++i) {
    out.push_back({&inputs[0].child(0), list.first + static_cast<RowIndex>(i - 1)});
  }
}

void sort(Inputs inputs, RowIndex row, Elements& out) {
  const bool ascending = inputs.size() < 2 || inputs[1].at<bool>(row);
  const bool nulls_first = inputs.size() < 3 ? ascending : inputs[2].at<bool>(row);
  append_elements(out, inputs[0], row);
  std::ranges::sort(out, [&](const Element& a, const Element& b) {
    if (a.is_null() != b.is_null()) return a.is_null() == nulls_first;
    return ascending ? a < b : b < a;
  });
}

Resolver extreme(std::weak_ordering better) {
  return [better](CallSite& call) {
    return call.compute(call.type(0).element(), element_function([better](Inputs inputs, RowIndex row) {
                          std::optional<Element> best;
                          for (const Element& element : elements_of(inputs[0], row)) {
                            if (!element.is_null() && (!best || (element <=> *best) == better))
                              best = element;
                          }
                          return best;
                        }));
  };
}

/// Counted from 1; 0 if the value is not in the array.
int64_t position_of_value(Inputs inputs, RowIndex row) {
  const ListRef list = inputs[0].at<ListRef>(row);
  for (RowIndex i = 0; i < list.size; ++i) {
    if (Element{&inputs[0].child(0), list.first + i} == Element{&inputs[1], row}) return i + 1;
  }
  return 0;
}

ExprPtr resolve_contains(CallSite& call) {
  unify_with_element(call);
  const auto loop = [](Inputs inputs, const Selection& rows, ColumnBuilder& out) {
    for (const RowIndex row : rows) out.set<bool>(row, position_of_value(inputs, row) > 0);
  };
  return call.compute(Type::boolean(), {.loop = loop, .sees_null = second_input});
}

ExprPtr resolve_position(CallSite& call) {
  unify_with_element(call);
  const auto loop = [](Inputs inputs, const Selection& rows, ColumnBuilder& out) {
    for (const RowIndex row : rows) out.set<int64_t>(row, position_of_value(inputs, row));
  };
  return call.compute(Type::integer(), {.loop = loop});
}

ExprPtr resolve_remove(CallSite& call) {
  unify_with_element(call);
  return call.compute(call.type(0), list_function(remove_value, second_input));
}

ExprPtr resolve_element(CallSite& call) {
  return call.fallible().compute(
      call.type(0).element(), element_function([](Inputs inputs, RowIndex row) -> std::optional<Element> {
        const ListRef list = inputs[0].at<ListRef>(row);
        if (list.size > 1) throw input_error("the array has {} elements, and may have only one", list.size);
        if (list.size == 0) return std::nullopt;
        return Element{&inputs[0].child(0), list.first};
      }));
}

void join(Inputs inputs, const Selection& rows, ColumnBuilder& out) {
  std::string text;
  for (const RowIndex row : rows) {
    text.clear();
    std::string_view separator;
    for (Element element : elements_of(inputs[0], row)) {
      if (element.is_null() && inputs.size() > 2) element = {&inputs[2], row};
      if (element.is_null()) continue;
      text.append(separator).append(element.column->at<StringRef>(element.row).view());
      TextBuffer::check_size(text.size());
      separator = inputs[1].at<StringRef>(row).view();
    }
    out.set_text(row, text);
  }
}

void add_inspections(FunctionRegistry& registry) {
  const Parameter collection{"ARRAY, MAP or MULTISET",
                             [](const Type& type) { return type.storage() == Storage::list; },
                             param::array.usual_type};
  registry.add({"CARDINALITY", "CARDINALITY(collection)", "The number of elements or entries."})
      .lifted({collection}, Type::integer(), [](ListRef list) { return int64_t{list.size}; });
  registry
      .add({"ELEMENT", "ELEMENT(array)",
            "The only element; NULL if there is none, and an error if there are more."})
      .overload({param::array}, resolve_element);
  registry
      .add({"ARRAY_CONTAINS", "ARRAY_CONTAINS(array, x)", "Whether `x`, which may be NULL, is an element."})
      .overload({param::array, param::any}, resolve_contains);
  registry
      .add({"ARRAY_POSITION", "ARRAY_POSITION(array, x)",
            "The position of the first `x`, counted from 1, or 0."})
      .overload({param::array, param::any}, resolve_position);
  registry.add({"ARRAY_MIN", "ARRAY_MIN(array)", "The least element that is not NULL."})
      .overload({param::array}, extreme(std::weak_ordering::less));
  registry.add({"ARRAY_MAX", "ARRAY_MAX(array)", "The greatest element that is not NULL."})
      .overload({param::array}, extreme(std::weak_ordering::greater));
}

void add_edits(FunctionRegistry& registry) {
  registry.add({"ARRAY_APPEND", "ARRAY_APPEND(array, x)", "The array with `x` at its end."})
      .overload({param::array, param::any}, adding(append));
  registry.add({"ARRAY_PREPEND", "ARRAY_PREPEND(array, x)", "The array with `x` at its start."})
      .overload({param::array, param::any}, adding(prepend));
  registry.add({"ARRAY_REMOVE", "ARRAY_REMOVE(array, x)", "The array without any `x`, which may be NULL."})
      .overload({param::array, param::any}, resolve_remove);
  registry.add({"ARRAY_REVERSE", "ARRAY_REVERSE(array)", "The elements from last to first."})
      .overload({param::array}, rearranging(reverse));
  registry
      .add({"ARRAY_SLICE", "ARRAY_SLICE(array, first[, last])",
            "The elements from `first` to `last`; negative positions count from the end."})
      .overload({param::array, param::integer, param::optional(param::integer)}, rearranging(slice));
  registry
      .add({"ARRAY_SORT", "ARRAY_SORT(array[, ascending[, nulls_first]])",
            "The elements in order; by default NULL is the least."})
      .overload({param::array, param::optional(param::boolean), param::optional(param::boolean)},
                rearranging(sort));
}

void add_set_operations(FunctionRegistry& registry) {
  const std::vector<Parameter> two{param::array, param::array};
  registry.add({"ARRAY_CONCAT", "ARRAY_CONCAT(array, ...)", "The elements of all the arrays."})
      .overload({param::array, param::repeated(param::array)}, from_arrays(chain));
  registry.add({"ARRAY_DISTINCT", "ARRAY_DISTINCT(array)", "The first of each distinct element."})
      .overload({param::array}, rearranging(unite));
  registry.add({"ARRAY_UNION", "ARRAY_UNION(a, b)", "The distinct elements of either array."})
      .overload(two, from_arrays(unite));
  registry.add({"ARRAY_INTERSECT", "ARRAY_INTERSECT(a, b)", "The distinct elements of `a` that are in `b`."})
      .overload(two, from_arrays(keep_by_membership<true>));
  registry.add({"ARRAY_EXCEPT", "ARRAY_EXCEPT(a, b)", "The distinct elements of `a` that are not in `b`."})
      .overload(two, from_arrays(keep_by_membership<false>));
}

void add_join(FunctionRegistry& registry) {
  const Parameter texts{"ARRAY<STRING>",
                        [](const Type& type) { return type.is(TypeKind::array) && type.element().is_text(); },
                        [] { return Type::array(Type::string()); }};
  registry
      .add({"ARRAY_JOIN", "ARRAY_JOIN(array, separator[, for_null])",
            "The elements as one text; NULLs are left out unless `for_null` is given."})
      .fallible()
      .overload({texts, param::text, param::optional(param::text)}, Type::string(), {.loop = join});
}

}  // namespace

void add_array_functions(FunctionRegistry& registry) {
  registry.begin_family("Collections");
  add_inspections(registry);
  add_edits(registry);
  add_set_operations(registry);
  add_join(registry);
}

}  // namespace weir
