#include <algorithm>
#include <utility>

#include "core/errors.hpp"
#include "expressions/casts/coercion.hpp"
#include "expressions/folding.hpp"
#include "expressions/functions/distinct_values.hpp"
#include "expressions/functions/elements.hpp"
#include "expressions/functions/families.hpp"

namespace weir {
namespace {

using Inputs = std::span<const Column>;

void list_inputs(Inputs inputs, RowIndex row, Elements& out) {
  for (const Column& input : inputs) out.push_back({&input, row});
}

ExprPtr make_array(CallSite& call) {
  const Type element = call.unify_all();
  return call.compute(Type::array(element), list_function(list_inputs, ColumnFunction::all_inputs));
}

/// A key that is repeated keeps its first place and its last value.
void list_entries(Inputs inputs, RowIndex row, Elements& out) {
  DistinctValues<Element> keys;
  for (size_t i = 0; i < inputs.size(); i += 2) {
    const Element key{&inputs[i], row};
    const auto [place, is_new] = keys.add(key);
    if (is_new) out.insert(out.end(), 2, key);
    out[(2 * place) + 1] = {&inputs[i + 1], row};
  }
}

ExprPtr make_map(CallSite& call) {
  if (call.size() % 2 != 0) throw call.error("each key needs a value");
  std::vector<size_t> keys;
  std::vector<size_t> values;
  for (size_t i = 0; i < call.size(); ++i) (i % 2 == 0 ? keys : values).push_back(i);
  const Type key = call.unify(keys);
  const Type value = call.unify(values);
  return call.compute(Type::map(key, value), list_function(list_entries, ColumnFunction::all_inputs));
}

void fill_fields(Inputs inputs, const Selection& rows, ColumnBuilder& out) {
  for (size_t i = 0; i < inputs.size(); ++i) out.child(i).copy_rows(rows, inputs[i]);
}

ExprPtr make_row(CallSite& call) {
  Schema fields;
  for (size_t i = 0; i < call.size(); ++i) fields.push_back({fmt::format("EXPR${}", i), call.type(i)});
  return call.compute(Type::row(std::move(fields)),
                      {.loop = fill_fields, .sees_null = ColumnFunction::all_inputs});
}

ExprPtr array_item(CallSite& call) {
  if (const auto index = call.constant_integer(1); index && *index < 1) {
    throw call.error(1, fmt::format("array positions start at 1, but this is {}", *index));
  }
  return call.compute(call.type(0).element(),
                      element_function([](Inputs inputs, RowIndex row) -> std::optional<Element> {
                        const ListRef list = inputs[0].at<ListRef>(row);
                        const int64_t index = inputs[1].at<int64_t>(row);
                        if (index < 1 || std::cmp_greater(index, list.size)) return std::nullopt;
                        return Element{&inputs[0].child(0), list.first + static_cast<RowIndex>(index - 1)};
                      }));
}

/// `map[key]`: the value of the last entry with the key. A large map that is asked again and again, as a
/// constant is, gets an index.
class KeyLookup {
public:
  void operator()(Inputs inputs, const Selection& rows, ColumnBuilder& out) {
    turn_to(inputs[0].child(0));
    for (const RowIndex row : rows) {
      if (const auto entry = find(inputs[0].at<ListRef>(row), {&inputs[1], row})) {
        out.copy_value(row, inputs[0].child(1), *entry);
      } else {
        out.set_null(row);
      }
    }
  }

private:
  static constexpr RowIndex worth_an_index = 32;

  void turn_to(const Column& keys) {
    // The last batch's keys are still held, so no others can lie at their address.
    if (!keys_ || &keys_->at<char>(0) != &keys.at<char>(0)) map_ = {};
    keys_ = keys;
  }

  Element key_at(RowIndex entry) const { return {&*keys_, entry}; }

  std::optional<RowIndex> find(ListRef map, Element key) {
    if (map.first != map_.first || map.size != map_.size) {
      map_ = map;
      searches_ = 0;
      by_key_.clear();
    }
    if (map.size > worth_an_index && ++searches_ > worth_an_index && !keys_->type().is_nested())
      return look_up(key);
    for (RowIndex entry = map.end(); entry-- > map.first;) {
      if (key_at(entry) == key) return entry;
    }
    return std::nullopt;
  }

  std::optional<RowIndex> look_up(Element key) {
    const auto key_of = [this](RowIndex entry) { return key_at(entry); };
    if (by_key_.empty()) {
      for (RowIndex entry = map_.end(); entry-- > map_.first;) by_key_.push_back(entry);
      std::ranges::stable_sort(by_key_, {}, key_of);
    }
    const auto found = std::ranges::lower_bound(by_key_, key, {}, key_of);
    return found != by_key_.end() && key_at(*found) == key ? std::optional{*found} : std::nullopt;
  }

  std::optional<Column> keys_;
  ListRef map_{};
  size_t searches_ = 0;
  std::vector<RowIndex> by_key_;
};

ExprPtr map_item(CallSite& call) {
  const Type map = call.type(0);
  const auto key = common_type(map.key(), call.type(1));
  if (!key)
    throw call.error(1,
                     fmt::format("the keys of this map are {}", map.key().with_nullable(true).to_string()));
  call.cast(0, Type::map(*key, map.value()));
  call.cast(1, *key);
  return call.compute(map.value(), {.loop = KeyLookup{}, .gives_null = true});
}

/// The position of the field that the argument at `index` names, in the row that is the first argument.
size_t named_field(const CallSite& call, size_t index) {
  const std::string name = call.keyword(index);
  std::vector<std::string> names;
  for (const Field& field : call.type(0).fields()) names.push_back(field.name);
  const auto found = std::ranges::find(names, name);
  if (found == names.end())
    throw call.error(index, fmt::format("there is no field `{}`", name)).hint(did_you_mean(name, names));
  return static_cast<size_t>(found - names.begin());
}

ExprPtr row_item(CallSite& call) {
  if (call.type(1).is_text())
    return field_ref(call.argument(0), static_cast<int>(named_field(call, 1)), call.span());
  const auto position = call.constant_integer(1);
  const int64_t count = std::ssize(call.type(0).fields());
  if (!position || *position < 1 || *position > count) {
    throw call.error(1,
                     fmt::format("a field is chosen by a constant name, or a position from 1 to {}", count));
  }
  return field_ref(call.argument(0), static_cast<int>(*position - 1), call.span());
}

ExprPtr make_object(CallSite& call) {
  if (call.size() % 2 == 0) throw call.error("each field name needs a value");
  Schema fields;
  std::vector<size_t> values;
  for (size_t i = 1; i < call.size(); i += 2) {
    std::string name = call.keyword(i);
    if (std::ranges::count(fields, name, &Field::name) > 0)
      throw call.error(i, fmt::format("the field `{}` is repeated", name));
    fields.push_back({std::move(name), call.type(i + 1)});
    values.push_back(i + 1);
  }
  const Type type = Type::structured(call.keyword(0), std::move(fields));
  if (values.empty()) return literal(ColumnBuilder{type, 1}.finish_constant(), call.span());
  return call.nullable().compute(type, {.loop = fill_fields, .sees_null = ColumnFunction::all_inputs},
                                 values);
}

ExprPtr update_object(CallSite& call) {
  if (call.size() % 2 == 0) throw call.error("each field name needs a value");
  std::vector<Type> types = types_of(call.type(0).fields());
  std::vector<size_t> sources(types.size(), 0);
  for (size_t i = 1; i < call.size(); i += 2) {
    const size_t field = named_field(call, i);
    sources[field] = i + 1;
    types[field] = call.type(i + 1);
  }
  const auto loop = [sources](Inputs inputs, const Selection& rows, ColumnBuilder& out) {
    for (size_t i = 0; i < sources.size(); ++i) {
      out.child(i).copy_rows(rows, sources[i] == 0 ? inputs[0].child(i) : inputs[sources[i]]);
    }
  };
  return call.compute(call.type(0).with_inner_types(types), {.loop = loop, .sees_null = ~1U});
}

ExprPtr type_name(CallSite& call) {
  Type::Spelling spelling = Type::Spelling::brief;
  if (call.size() > 1) {
    const Column* flag = constant_value(*call.argument(1));
    if (flag == nullptr) throw call.error(1, "the second argument must be TRUE or FALSE");
    if (!flag->is_null(0) && flag->at<bool>(0)) spelling = Type::Spelling::full;
  }
  return literal(constant_text(Type::string(), call.type(0).to_string(spelling)), call.span());
}

}  // namespace

void add_value_functions(FunctionRegistry& registry) {
  const Parameter row{"ROW", param::is_one_of<TypeKind::row>, [] { return Type::row({}); }};
  const Parameter more = param::repeated(param::any);
  registry.begin_family("Values");
  registry.add({"ARRAY", "ARRAY[a, ...]", "An array of the values, in their common type."})
      .overload({param::any, more}, make_array);
  registry.add({"MAP", "MAP[key, value, ...]", "A map of the keys and values."})
      .overload({param::any, param::any, more}, make_map);
  registry.add({"ROW", "ROW(a, ...), (a, b, ...)", "A row of the values."})
      .overload({param::any, more}, make_row);
  registry
      .add({"ITEM", "array[position], map[key], row['field']",
            "An element, counted from 1, or a key's value; NULL if there is none."})
      .overload({param::array, param::integer}, array_item)
      .overload({param::map, param::any}, map_item)
      .overload({row, param::any}, row_item);
  registry
      .add({"OBJECT_OF", "OBJECT_OF(class, name, value, ...)", "A structured value with the named fields."})
      .overload({param::text, more}, make_object);
  registry
      .add({"OBJECT_UPDATE", "OBJECT_UPDATE(object, name, value, ...)",
            "A structured value with the named fields replaced."})
      .overload({row, param::text, param::any, more}, update_object);
  registry
      .add({"TYPEOF", "TYPEOF(x[, in_full])",
            "The type of `x` as text, with no abbreviations if `in_full` is TRUE."})
      .overload({param::any, param::optional(param::boolean)}, type_name);
}

}  // namespace weir
