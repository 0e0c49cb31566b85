#include "tests/operators/aggregate_model.hpp"

#include <algorithm>
#include <numeric>

#include "tests/support/random.hpp"

namespace weir::test {
namespace {

std::vector<int64_t> values_for(const AggregateCall& call, std::span<const Row> rows) {
  std::vector<int64_t> values;
  for (const Row& row : rows) {
    const std::optional<int64_t> value = call.arguments == std::vector{0} ? row.key : row.value;
    if (value && (!call.distinct || std::ranges::count(values, *value) == 0)) values.push_back(*value);
  }
  return values;
}

std::string naive_result(const std::string& name, const std::vector<int64_t>& values) {
  const int64_t count = std::ssize(values);
  if (name == "COUNT") return std::to_string(count);
  if (values.empty()) return "NULL";
  const int64_t sum = std::reduce(values.begin(), values.end());
  const int64_t squares = std::inner_product(values.begin(), values.end(), values.begin(), int64_t{0});
  if (name == "SUM") return std::to_string(sum);
  if (name == "AVG") return std::to_string(sum / count);
  if (name == "VAR_POP") return std::to_string((squares - (sum * sum / count)) / count);
  if (name == "MIN") return std::to_string(std::ranges::min(values));
  if (name == "MAX") return std::to_string(std::ranges::max(values));
  if (name == "FIRST_VALUE") return std::to_string(values.front());
  if (name == "LAST_VALUE") return std::to_string(values.back());
  std::string list;
  for (const int64_t value : values) list += (list.empty() ? "[" : ", ") + std::to_string(value);
  return list + "]";
}

}  // namespace

std::vector<AggregateCall> random_calls(bool ordered) {
  const std::vector<std::string> names{"COUNT", "SUM",         "AVG",        "VAR_POP",  "MIN",
                                       "MAX",   "FIRST_VALUE", "LAST_VALUE", "ARRAY_AGG"};
  std::vector<AggregateCall> calls;
  for (int64_t count = draw(0, 4); count > 0; --count) {
    const int64_t choice = draw(0, ordered ? 8 : 5);
    AggregateCall call{names[choice], {static_cast<int>(draw(0, 1))}, Type::bigint()};
    call.distinct = choice < 4 && draw_bool();
    if (call.name == "ARRAY_AGG") call.type = Type::array(call.type);
    if (call.name == "COUNT") call.type = call.type.not_null();
    if (call.name == "COUNT" && !call.distinct && draw_bool()) call.arguments.clear();
    calls.push_back(call);
  }
  return calls;
}

std::string naive_results(std::span<const AggregateCall> calls, std::span<const Row> rows) {
  std::string results;
  for (const AggregateCall& call : calls) results += ' ' + naive_result(call.name, values_for(call, rows));
  return results;
}

std::string key_text(const Row& row) { return row.key ? std::to_string(*row.key) : "NULL"; }

}  // namespace weir::test
