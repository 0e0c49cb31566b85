#include "core/errors.hpp"
#include "expressions/functions/distinct_values.hpp"
#include "expressions/functions/elements.hpp"
#include "expressions/functions/families.hpp"

namespace weir {
namespace {

using Inputs = std::span<const Column>;

/// The keys (child 0) or the values (child 1) as an array.
Resolver one_side(size_t child) {
  return [child](CallSite& call) {
    return call.compute(Type::array(call.type(0).fields()[child].type),
                        list_function([child](Inputs inputs, RowIndex row, Elements& out) {
                          append_elements(out, inputs[0], row, child);
                        }));
  };
}

ExprPtr resolve_entries(CallSite& call) {
  const auto loop = [](Inputs inputs, const Selection& rows, ColumnBuilder& out) {
    for (const RowIndex row : rows) {
      const ListRef from = inputs[0].at<ListRef>(row);
      const ListRef to = out.set_list(row, from.size);
      for (RowIndex i = 0; i < from.size; ++i) {
        for (const size_t side : {0, 1})
          out.child(0).child(side).copy_value(to.first + i, inputs[0].child(side), from.first + i);
      }
    }
  };
  return call.compute(Type::array(Type::row(call.type(0).fields())), {.loop = loop});
}

/// As in Flink, the entries of later maps come first.
void unite(Inputs inputs, RowIndex row, Elements& out) {
  DistinctValues<Element> keys;
  for (size_t i = inputs.size(); i-- > 0;) {
    for (const Element& key : elements_of(inputs[i], row)) {
      if (keys.add(key).second) out.insert(out.end(), {key, {&inputs[i].child(1), key.row}});
    }
  }
}

void pair_up(Inputs inputs, RowIndex row, Elements& out) {
  const ListRef keys = inputs[0].at<ListRef>(row);
  const ListRef values = inputs[1].at<ListRef>(row);
  if (keys.size != values.size) throw input_error("there are {} keys but {} values", keys.size, values.size);
  for (RowIndex i = 0; i < keys.size; ++i) {
    out.insert(out.end(), {{&inputs[0].child(0), keys.first + i}, {&inputs[1].child(0), values.first + i}});
  }
}

}  // namespace

void add_map_functions(FunctionRegistry& registry) {
  registry.begin_family("Collections");
  registry.add({"MAP_KEYS", "MAP_KEYS(map)", "The keys, as an array."}).overload({param::map}, one_side(0));
  registry.add({"MAP_VALUES", "MAP_VALUES(map)", "The values, as an array."})
      .overload({param::map}, one_side(1));
  registry.add({"MAP_ENTRIES", "MAP_ENTRIES(map)", "An array of rows with the fields `key` and `value`."})
      .overload({param::map}, resolve_entries);
  registry
      .add(
          {"MAP_UNION", "MAP_UNION(map, ...)", "The entries of all the maps; of equal keys, the last map's."})
      .overload({param::map, param::repeated(param::map)}, [](CallSite& call) {
        const Type type = call.unify_all();
        return call.compute(type, list_function(unite));
      });
  registry
      .add({"MAP_FROM_ARRAYS", "MAP_FROM_ARRAYS(keys, values)",
            "A map of two arrays, which must be equally long."})
      .fallible()
      .overload({param::array, param::array}, [](CallSite& call) {
        return call.compute(Type::map(call.type(0).element(), call.type(1).element()),
                            list_function(pair_up));
      });
}

}  // namespace weir
