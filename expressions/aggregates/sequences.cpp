#include <string>

#include "core/errors.hpp"
#include "expressions/aggregates/lifted_accumulator.hpp"
#include "expressions/aggregates/value_list.hpp"

/// The aggregates whose result depends on the order in which values arrive.
namespace weir {
namespace {

/// FIRST_VALUE or LAST_VALUE of values that never leave. The state is the packed value.
struct KeptEnd {
  using State = Blob;
  using Input = PackedInput;
  using Output = PackedOutput;

  void update(Blob& state, std::string_view value, Weight /*weight*/) const {
    if (last || state.empty()) state.assign(value);
  }
  void merge(Blob& state, const Blob& other, Weight weight) const {
    if (!other.empty()) update(state, other.view(), weight);
  }
  static void report(const Blob& state, Output& out) {
    state.empty() ? out.push_null() : out.push(state.view());
  }

  bool last;
};

struct ListEnd : ValueList {
  using Input = PackedInput;
  using Output = PackedOutput;

  void report(Blob& state, Output& out) const {
    state.empty() ? out.push_null() : out.push(last ? back(state) : front(state));
  }

  bool last;
};

struct SingleValue : ValueList {
  using Input = PackedInput;
  using Output = PackedOutput;

  void report(Blob& state, Output& out) const {
    if (size(state) > 1) {
      throw input_error("a subquery that stands for one value gave more than one row")
          .at(span)
          .hint("aggregate its rows, or compare with IN or EXISTS");
    }
    state.empty() ? out.push_null() : out.push(front(state));
  }

  Span span;
};

struct ArrayAgg : ValueList {
  using Input = PackedInput;
  using Output = ListOutput;

  void report(Blob& state, Output& out) const {
    if (state.empty()) return out.push_null();
    for_each(state, [&](std::string_view value) { out.add(value); });
    out.end_list();
  }
};

/// Only JSON_ARRAYAGG is given NULLs.
struct TextInput {
  struct Reader {
    ColumnView<StringRef> values;
    std::string_view operator()(size_t /*step*/, RowIndex row) const { return json_text_at(values, row); }
  };
  static Reader read(std::span<const Column> arguments, const Selection& /*rows*/) {
    return {arguments[0].view<StringRef>()};
  }
};

struct JoinedText : ValueList {
  using Input = TextInput;
  using Output = StringOutput;

  void report(Blob& state, Output& out) const {
    if (state.empty() && !brackets) return out.push_null();
    std::string text = brackets ? "[" : "";
    std::string_view before;
    for_each(state,
             [&](std::string_view value) { text.append(std::exchange(before, separator)).append(value); });
    out.push(text.append(brackets ? "]" : ""));
  }

  std::string separator;
  bool brackets;
};

}  // namespace

AccumulatorPtr make_first_or_last(const AccumulatorSpec& spec) {
  const bool last = spec.call.name == "LAST_VALUE";
  if (spec.removal == Removal::never) return lift_aggregate(spec, KeptEnd{last});
  return lift_aggregate(spec, ListEnd{ValueList{spec.removal}, last});
}

AccumulatorPtr make_single_value(const AccumulatorSpec& spec) {
  return lift_aggregate(spec, SingleValue{ValueList{spec.removal}, spec.call.span});
}

AccumulatorPtr make_array_agg(const AccumulatorSpec& spec) {
  return lift_aggregate(spec, ArrayAgg{ValueList{spec.removal}});
}

AccumulatorPtr make_listagg(const AccumulatorSpec& spec) {
  return lift_aggregate(spec, JoinedText{ValueList{spec.removal}, spec.call.separator, false});
}

AccumulatorPtr make_json_array(const AccumulatorSpec& spec) {
  return lift_aggregate(spec, JoinedText{ValueList{spec.removal}, ",", true});
}

}  // namespace weir
