#include <cmath>

#include "expressions/aggregates/lifted_accumulator.hpp"
#include "expressions/aggregates/value_counts.hpp"
#include "state/blob_queue.hpp"
#include "state/key_bytes.hpp"

/// MIN and MAX, in a form for each way in which values can leave.
namespace weir {
namespace {

template <class T>
bool less(const T& left, const T& right) {
  if constexpr (std::is_same_v<T, double>) {
    if (std::isnan(right)) return !std::isnan(left);
  }
  return left < right;
}

template <class T>
bool beats(const T& challenger, const T& holder, bool maximum) {
  return maximum ? less(holder, challenger) : less(challenger, holder);
}

template <class T>
struct ScalarExtreme {
  struct State {
    T value;
    bool known;
  };
  using Input = ScalarInput<T>;
  using Output = ScalarOutput<T>;

  void update(State& state, const T& value, Weight /*weight*/) const {
    state = {!state.known || beats(value, state.value, maximum) ? value : state.value, true};
  }
  void merge(State& state, const State& other, Weight weight) const {
    if (other.known) update(state, other.value, weight);
  }
  static void report(const State& state, Output& out) {
    state.known ? out.push(state.value) : out.push_null();
  }

  bool maximum;
};

/// The state is a marker byte, which tells the empty text from none, and then the text.
struct TextExtreme {
  using State = Blob;
  using Input = ScalarInput<StringRef>;
  using Output = StringOutput;

  void update(Blob& state, const StringRef& value, Weight /*weight*/) const { offer(state, value.view()); }
  void merge(Blob& state, const Blob& other, Weight /*weight*/) const {
    if (!other.empty()) offer(state, text_of(other));
  }
  static void report(const Blob& state, Output& out) {
    state.empty() ? out.push_null() : out.push(text_of(state));
  }

  static std::string_view text_of(const Blob& state) { return {state.data() + 1, state.size() - 1}; }
  void offer(Blob& state, std::string_view text) const {
    if (!state.empty() && (same_bytes(text, text_of(state)) || !beats(text, text_of(state), maximum))) return;
    state.assign("'");
    state.append(text);
  }

  bool maximum;
};

/// For values that leave in the order they came. It keeps only those that no later value beats, so the
/// best is at the front. An item is a sort key, the packed value and the key's size.
class QueuedExtreme {
public:
  using State = Blob;
  using Input = OrderedInput;
  using Output = PackedOutput;

  static void update(Blob& state, const KeyedValue& value, Weight weight) {
    BlobQueue candidates{state};
    if (weight < 0) {
      if (!candidates.empty() && same_bytes(parse(candidates.front()).key, value.key)) candidates.pop_front();
      return;
    }
    while (!candidates.empty() && bytes_less(value.key, parse(candidates.back()).key)) candidates.pop_back();
    candidates.push_back(value.key, value.value, bytes_of(static_cast<uint32_t>(value.key.size())));
  }
  static void merge(Blob& state, Blob& other, Weight weight) {
    for (const std::string_view item : BlobQueue{other}) update(state, parse(item), weight);
  }
  static void report(Blob& state, Output& out) {
    state.empty() ? out.push_null() : out.push(parse(BlobQueue{state}.front()).value);
  }

private:
  static KeyedValue parse(std::string_view item) {
    const size_t end = item.size() - sizeof(uint32_t);
    const auto key_size = load<uint32_t>(item.data() + end);
    return {item.substr(0, key_size), item.substr(key_size, end - key_size)};
  }
};

struct SortedExtreme : ValueCounts {
  using Input = OrderedInput;
  using Output = PackedOutput;

  static void report(Blob& state, Output& out) {
    state.empty() ? out.push_null() : out.push(value_of(BlobSortedMap{state}.first()).value);
  }
};

}  // namespace

AccumulatorPtr make_extreme(const AccumulatorSpec& spec) {
  const bool maximum = spec.call.name == "MAX";
  if (spec.removal == Removal::any) return lift_aggregate(spec, SortedExtreme{}, OrderedInput{maximum});
  if (spec.removal == Removal::oldest_first)
    return lift_aggregate(spec, QueuedExtreme{}, OrderedInput{maximum});
  switch (spec.call.type.storage()) {
    case Storage::boolean: return lift_aggregate(spec, ScalarExtreme<bool>{maximum});
    case Storage::float64: return lift_aggregate(spec, ScalarExtreme<double>{maximum});
    case Storage::decimal: return lift_aggregate(spec, ScalarExtreme<Int128>{maximum});
    case Storage::timestamp: return lift_aggregate(spec, ScalarExtreme<Timestamp>{maximum});
    case Storage::string: return lift_aggregate(spec, TextExtreme{maximum});
    default: return lift_aggregate(spec, ScalarExtreme<int64_t>{maximum});
  }
}

}  // namespace weir
