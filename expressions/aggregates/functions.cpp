#include "expressions/aggregates/functions.hpp"

#include <algorithm>
#include <array>

#include "expressions/aggregates/aggregate_site.hpp"
#include "expressions/casts/coercion.hpp"
#include "weir/column_builder.hpp"

namespace weir {
namespace {

/// Offsets and numbers of buckets stay below this, so that a `double` holds them.
constexpr int64_t largest_parameter = INT32_MAX;

void expect_number(AggregateSite& site, size_t index) {
  site.expect(index, [](const Type& type) { return type.is_numeric(); }, "a number", Type::integer());
}

void expect_integer(AggregateSite& site, size_t index) {
  site.expect(index, [](const Type& type) { return type.is_integer(); }, "an integer", Type::integer());
}

void expect_text(AggregateSite& site, size_t index) {
  site.expect(index, [](const Type& type) { return type.is_text(); }, "text", Type::string());
}

int64_t take_integer(AggregateSite& site, size_t index, int64_t least) {
  expect_integer(site, index);
  const int64_t value = site.take_constant(index).at<int64_t>(0);
  if (value < least || value > largest_parameter)
    throw site.error(site.size(), "cannot take " + std::to_string(value));
  return value;
}

std::string take_text(AggregateSite& site, size_t index) {
  expect_text(site, index);
  const Column text = site.take_constant(index);
  return std::string{text.at<StringRef>(0).view()};
}

Type count(AggregateSite& site) {
  if (site.call().distinct) site.expect_count(1, SIZE_MAX);
  return Type::bigint().not_null();
}

Type approximate_count(AggregateSite& site) {
  site.expect_count(1, SIZE_MAX);
  site.call().name = "COUNT";
  site.call().distinct = true;
  return count(site);
}

/// The type of the one argument, or the widest DECIMAL with at least `least_scale`.
Type widened(AggregateSite& site, int least_scale) {
  site.expect_count(1, 1);
  expect_number(site, 0);
  const Type& type = site.type(0);
  if (!type.is(TypeKind::decimal)) return type;
  return Type::decimal(Type::max_decimal_precision, std::max(type.scale(), least_scale));
}

Type sum(AggregateSite& site) { return site.unless_empty(widened(site, 0)); }
Type sum_or_zero(AggregateSite& site) { return widened(site, 0).not_null(); }
Type average(AggregateSite& site) { return site.unless_empty(widened(site, 6)); }
Type of_sample(AggregateSite& site) { return widened(site, 6).with_nullable(true); }

Type extreme(AggregateSite& site) {
  site.expect_count(1, 1);
  const auto has_order = [](const Type& type) { return !type.is_nested() && !type.is(TypeKind::opaque); };
  site.expect(0, has_order, "a single value", Type::integer());
  site.call().distinct = false;
  return site.unless_empty(site.type(0));
}

Type first_or_last(AggregateSite& site) {
  site.expect_count(1, 1);
  site.choose_nulls(false);
  return site.unless_empty(site.type(0));
}

Type single_value(AggregateSite& site) {
  site.expect_count(1, 1);
  site.call().keep_nulls = true;
  return site.type(0).with_nullable(true);
}

Type listagg(AggregateSite& site) {
  site.expect_count(1, 2);
  expect_text(site, 0);
  site.call().separator = site.size() == 2 ? take_text(site, 1) : ",";
  return site.unless_empty(Type::string());
}

Type array_agg(AggregateSite& site) {
  site.expect_count(1, 1);
  site.choose_nulls(true);
  return site.unless_empty(Type::array(site.type(0)));
}

Type collect(AggregateSite& site) {
  site.expect_count(1, 1);
  return Type::multiset(site.type(0)).not_null();
}

/// The first argument says what becomes of NULLs, and the last is the value.
Type json_of_last(AggregateSite& site) {
  site.call().keep_nulls = take_text(site, 0) == "NULL";
  std::ranges::reverse(site.arguments());
  site.apply(0, "JSON_STRING");
  return Type::string().not_null();
}

Type json_array(AggregateSite& site) {
  site.expect_count(2, 2);
  return json_of_last(site);
}

Type json_object(AggregateSite& site) {
  site.expect_count(3, 3);
  expect_text(site, 1);
  return json_of_last(site);
}

std::vector<double> take_fractions(AggregateSite& site, bool several) {
  const auto numeric = [](const Type& type) {
    return (type.is(TypeKind::array) ? type.element() : type).is_numeric();
  };
  site.expect(1, numeric, "a percentage or an array of them", Type::float64());
  site.cast(1, several ? Type::array(Type::float64()) : Type::float64());
  const Column constant = site.take_constant(1);
  const Column& values = several ? constant.child(0) : constant;
  const ListRef rows = several ? constant.at<ListRef>(0) : ListRef{0, 1};
  std::vector<double> fractions;
  for (RowIndex row = rows.first; row < rows.end(); ++row) {
    const bool valid = !values.is_null(row) && values.at<double>(row) >= 0 && values.at<double>(row) <= 1;
    if (!valid) throw site.error(site.size(), "needs percentages between 0 and 1");
    fractions.push_back(values.at<double>(row));
  }
  return fractions;
}

Type percentile(AggregateSite& site) {
  site.expect_count(2, 3);
  expect_number(site, 0);
  site.cast(0, Type::float64());
  const bool several = site.type(1).is(TypeKind::array);
  site.call().parameters = take_fractions(site, several);
  if (site.size() == 1) site.arguments().push_back(literal(constant<int64_t>(Type::bigint().not_null(), 1)));
  expect_integer(site, 1);
  return several ? Type::array(Type::float64()) : Type::float64();
}

Type ordinal(AggregateSite& site) {
  site.expect_count(0, 0);
  return Type::bigint().not_null();
}

Type share(AggregateSite& site) {
  site.expect_count(0, 0);
  return Type::float64().not_null();
}

Type bucket(AggregateSite& site) {
  site.expect_count(1, 1);
  site.call().parameters = {static_cast<double>(take_integer(site, 0, 1))};
  return Type::bigint().not_null();
}

/// Leaves the value and its default as the arguments.
Type neighbour(AggregateSite& site) {
  site.expect_count(1, 3);
  const int64_t offset = site.size() > 1 ? take_integer(site, 1, -largest_parameter) : 1;
  site.call().parameters = {static_cast<double>(offset)};
  const Type type = site.type(0).with_nullable(true);
  if (site.size() == 1) site.arguments().push_back(literal(Column::null(type)));
  const std::optional<Type> common = common_type(type, site.type(1));
  if (!common) throw site.error(1, "needs a default of the value's type");
  // As in Flink, the default takes the value's type, but text is neither cut nor padded.
  const Type result = type.is_text() ? Type::string() : type.is(TypeKind::null) ? *common : type;
  site.cast(0, result);
  site.cast(1, result);
  return result.with_nullable(site.type(0).nullable() || site.type(1).nullable());
}

constexpr auto functions = std::to_array<AggregateFunction>({
    {"COUNT", "COUNT(*) or COUNT(x, ...)", "The number of rows, or of those in which no argument is NULL.",
     Keeps::total, count, make_count},
    {"APPROX_COUNT_DISTINCT", "APPROX_COUNT_DISTINCT(x)", "The same as `COUNT(DISTINCT x)`, and so exact.",
     Keeps::total, approximate_count, make_count},
    {"SUM", "SUM(x)", "The sum.", Keeps::total, sum, make_sum},
    {"SUM0", "SUM0(x)", "The sum, or 0 if there is no value.", Keeps::total, sum_or_zero, make_sum},
    {"AVG", "AVG(x)", "The mean, which for integers is cut to an integer.", Keeps::total, average,
     make_average},
    {"VAR_POP", "VAR_POP(x)", "The variance of a population.", Keeps::total, average, make_variance},
    {"VAR_SAMP", "VAR_SAMP(x)", "The variance of a sample.", Keeps::total, of_sample, make_variance},
    {"VARIANCE", "VARIANCE(x)", "The same as `VAR_SAMP`.", Keeps::total, of_sample, make_variance},
    {"STDDEV_POP", "STDDEV_POP(x)", "The standard deviation of a population.", Keeps::total, average,
     make_variance},
    {"STDDEV_SAMP", "STDDEV_SAMP(x)", "The standard deviation of a sample.", Keeps::total, of_sample,
     make_variance},
    {"STDDEV", "STDDEV(x)", "The same as `STDDEV_SAMP`.", Keeps::total, of_sample, make_variance},
    {"MIN", "MIN(x)", "The least value.", Keeps::one_value, extreme, make_extreme},
    {"MAX", "MAX(x)", "The greatest value.", Keeps::one_value, extreme, make_extreme},
    {"FIRST_VALUE", "FIRST_VALUE(x) [RESPECT NULLS]", "The value that came first.", Keeps::one_value,
     first_or_last, make_first_or_last},
    {"LAST_VALUE", "LAST_VALUE(x) [RESPECT NULLS]", "The value that came last.", Keeps::one_value,
     first_or_last, make_first_or_last},
    {"SINGLE_VALUE", "SINGLE_VALUE(x)", "The value of the only row; an error if there are several.",
     Keeps::one_value, single_value, make_single_value},
    {"LISTAGG", "LISTAGG(text[, separator])", "The values in order of arrival, with commas by default.",
     Keeps::all_values, listagg, make_listagg},
    {"ARRAY_AGG", "ARRAY_AGG(x [IGNORE NULLS])", "An array of the values, in order of arrival.",
     Keeps::all_values, array_agg, make_array_agg},
    {"COLLECT", "COLLECT(x)", "A multiset of the values.", Keeps::all_values, collect, make_collect},
    {"JSON_ARRAYAGG", "JSON_ARRAYAGG(x [NULL ON NULL])", "A JSON array of the values, in order of arrival.",
     Keeps::all_values, json_array, make_json_array},
    {"JSON_OBJECTAGG", "JSON_OBJECTAGG(KEY key VALUE x [ABSENT ON NULL])",
     "A JSON object, sorted by key; an error if a key comes twice.", Keeps::all_values, json_object,
     make_json_object},
    {"PERCENTILE", "PERCENTILE(x, percentage[, frequency])",
     "The exact, interpolated percentile at a percentage from 0 to 1, or at each of an array of them.",
     Keeps::all_values, percentile, make_percentile},
    {"ROW_NUMBER", "ROW_NUMBER()", "The row's position, from 1.", Keeps::position, ordinal},
    {"RANK", "RANK()", "The position of the first row that ties with this one.", Keeps::position, ordinal},
    {"DENSE_RANK", "DENSE_RANK()", "As `RANK`, but with no gaps after ties.", Keeps::position, ordinal},
    {"PERCENT_RANK", "PERCENT_RANK()", "(rank - 1) / (rows - 1). Batch mode only.", Keeps::position, share},
    {"CUME_DIST", "CUME_DIST()", "The share of rows up to this one and its ties. Batch mode only.",
     Keeps::position, share},
    {"NTILE", "NTILE(n)", "Which of `n` equal buckets holds the row, from 1. Batch mode only.",
     Keeps::position, bucket},
    {"LAG", "LAG(x[, offset[, default]])", "The value so many rows back, one by default.", Keeps::position,
     neighbour},
    {"LEAD", "LEAD(x[, offset[, default]])", "The value so many rows ahead. Batch mode only.",
     Keeps::position, neighbour},
});

}  // namespace

std::span<const AggregateFunction> aggregate_functions() { return functions; }

}  // namespace weir
