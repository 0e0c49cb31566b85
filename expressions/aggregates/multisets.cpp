#include <cmath>
#include <string>

#include "core/errors.hpp"
#include "core/json_text.hpp"
#include "expressions/aggregates/lifted_accumulator.hpp"
#include "expressions/aggregates/value_counts.hpp"

/// The aggregates whose result is made from all values, in sorted order.
namespace weir {
namespace {

struct Collect : ValueCounts {
  using Input = OrderedInput;
  using Output = ListOutput;

  static void report(Blob& state, Output& out) {
    for (const BlobSortedMap::Item item : BlobSortedMap{state}) {
      std::array<char, packed_integer_size> copies{};
      pack_integer(copies.data(), value_of(item).copies);
      out.add(value_of(item).value, bytes_of(copies));
    }
    out.end_list();
  }
};

/// The arguments are a JSON value and its key.
struct MemberInput {
  struct Reader {
    ColumnView<StringRef> values;
    ColumnView<StringRef> keys;

    KeyedValue operator()(size_t /*step*/, RowIndex row) const {
      if (keys.is_null(row)) throw input_error("a key of JSON_OBJECTAGG is NULL").at(*span);
      return {keys[row].view(), json_text_at(values, row)};
    }

    const Span* span;
  };
  Reader read(std::span<const Column> arguments, const Selection& /*rows*/) const {
    return {arguments[0].view<StringRef>(), arguments[1].view<StringRef>(), &span};
  }

  Span span;
};

struct JsonObject : ValueCounts {
  using Input = MemberInput;
  using Output = StringOutput;

  void report(Blob& state, Output& out) const {
    std::string text = "{";
    for (const BlobSortedMap::Item item : BlobSortedMap{state}) {
      const KeyedValue member = value_of(item);
      if (member.copies > 1)
        throw input_error("JSON_OBJECTAGG has the key {} twice", quoted_excerpt(member.key)).at(span);
      if (text.size() > 1) text += ',';
      append_json_string(text, member.key);
      text.append(":").append(member.value);
    }
    out.push(text += '}');
  }

  Span span;
};

/// The arguments are a DOUBLE and how often it counts.
class SampleInput {
public:
  struct Reader {
    const PackedRows* keys;
    ColumnView<double> values;
    ColumnView<int64_t> frequencies;

    KeyedValue operator()(size_t step, RowIndex row) const {
      const std::string_view value{reinterpret_cast<const char*>(&values[row]), sizeof(double)};
      return {(*keys)[step], value, frequencies.is_null(row) ? 0 : frequencies[row]};
    }
  };
  Reader read(std::span<const Column> arguments, const Selection& rows) {
    return {&keys_.pack(arguments, rows), arguments[0].view<double>(), arguments[1].view<int64_t>()};
  }

private:
  SortKeyPacker keys_{{SortColumn{0}}};
};

/// Interpolates between the two values around the position.
double percentile_of(const BlobSortedMap& samples, double fraction) {
  double count = 0;
  for (const BlobSortedMap::Item item : samples)
    count += static_cast<double>(ValueCounts::value_of(item).copies);
  const auto value_at = [&](double position) {
    BlobSortedMap::Item item = samples.first();
    while ((position -= static_cast<double>(ValueCounts::value_of(item).copies)) >= 0 && item.next()) ++item;
    return load<double>(ValueCounts::value_of(item).value.data());
  };
  const double position = fraction * (count - 1);
  const double below = std::floor(position);
  const double above = std::ceil(position);
  const double low = value_at(below);
  const double high = value_at(above);
  return low == high ? low : ((above - position) * low) + ((position - below) * high);
}

struct Percentile : ValueCounts {
  using Input = SampleInput;
  using Output = ScalarOutput<double>;

  void report(Blob& state, Output& out) const {
    state.empty() ? out.push_null() : out.push(percentile_of(BlobSortedMap{state}, fraction));
  }

  double fraction;
};

struct Percentiles : ValueCounts {
  using Input = SampleInput;
  using Output = ListOutput;

  void report(Blob& state, Output& out) const {
    if (state.empty() || fractions.empty()) return out.push_null();
    for (const double fraction : fractions) {
      std::string packed;
      pack_value(packed, constant<double>(Type::float64(), percentile_of(BlobSortedMap{state}, fraction)), 0);
      out.add(packed);
    }
    out.end_list();
  }

  std::vector<double> fractions;
};

}  // namespace

AccumulatorPtr make_collect(const AccumulatorSpec& spec) { return lift_aggregate(spec, Collect{}); }

AccumulatorPtr make_json_object(const AccumulatorSpec& spec) {
  return lift_aggregate(spec, JsonObject{{}, spec.call.span}, MemberInput{spec.call.span});
}

AccumulatorPtr make_percentile(const AccumulatorSpec& spec) {
  if (spec.call.type.is(TypeKind::array)) return lift_aggregate(spec, Percentiles{{}, spec.call.parameters});
  return lift_aggregate(spec, Percentile{{}, spec.call.parameters.front()});
}

}  // namespace weir
