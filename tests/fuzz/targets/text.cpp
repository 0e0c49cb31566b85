// The parsers that functions and casts apply to text: dates and their patterns, numbers, LIKE, regular
// expressions, JSON and its paths, URLs and encodings.
//
// An input is a line with one of the expressions below, and a line for each of `a`, `b` and `c`.
#include <array>
#include <map>

#include "expressions/evaluator.hpp"
#include "sql/binder/expressions.hpp"
#include "sql/parser/grammar.hpp"
#include "sql/session/state.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/support/manual_clock.hpp"
#include "weir/column_builder.hpp"
#include "weir/print.hpp"

namespace weir::fuzz {
namespace {

constexpr auto examples = std::to_array<std::string_view>({
    "CAST(a AS BOOLEAN)\ntrue",
    "CAST(a AS SMALLINT)\n -32768.5",
    "CAST(a AS BIGINT)\n9223372036854775807",
    "CAST(a AS DECIMAL(38, 10))\n-1234567890123456789.0123456789e+5",
    "CAST(a AS FLOAT)\n0x1.8p1f",
    "CAST(a AS DOUBLE)\n-1.5E-300",
    "CAST(a AS DATE)\n2024-02-29",
    "CAST(a AS TIME(3))\n23:59:59.999+01:00",
    "CAST(a AS TIMESTAMP(9))\n2024-02-29 13:45:00.123456789",
    "CAST(a AS TIMESTAMP_LTZ(3))\n2024-03-31T02:30:00Z",
    "DATE_FORMAT(a, b)\n2024-02-29 13:45:00\nG yyyy YY Q MMM w W D d F EEEE e a hh:mm:ss.SSS [n] 'it''s'",
    "DATE_FORMAT(CAST(a AS TIMESTAMP_LTZ(9)), b)\n2024-10-27 02:30:00.5\nuuuu LLLL kK A N VV zzzz O XXX x Z",
    "FROM_UNIXTIME(CAST(a AS BIGINT), b)\n1700000000\nyy-M-d H:m:s u z",
    "TO_DATE(a, b)\nThu, 29 February 24\nEEE, d MMMM yy",
    "TO_TIMESTAMP(a, b)\n20240229 01:45:00.120 PM\nyyyyMMdd hh:mm[:ss.SSS] a",
    "TO_TIMESTAMP_LTZ(a, b, c)\n2024-060T13:45+01:00\nyyyy-DDD'T'HH:mmXXX\nAsia/Kolkata",
    "UNIX_TIMESTAMP(a, b)\n2024-02-29 13:45:00 CET\nyyyy-MM-dd HH:mm:ss z",
    "CONVERT_TZ(a, b, c)\n2024-02-29 13:45:00\nGMT+08:00\nAmerica/New_York",
    "a LIKE b\nthe quick brown fox jumps over é\n%qu_ck%fox%_",
    "a LIKE b ESCAPE c\n100% é\n%!%__\n!",
    "a SIMILAR TO b ESCAPE c\nab1%\n(a|b){1,2}[[:DIGIT:]^x-z]+!%_*\n!",
    "REGEXP(a, b)\nab1 é\n(?i)^(?<n>[a-c&&[^c]]+)\\d\\s\\p{L}\\Q.\\E?\\x{41}*\\u0041?\\k<n>*$",
    "REGEXP_EXTRACT(a, b, CAST(c AS INT))\nkey=value\n(\\w+)=(.*?)\\b(?!x)\n2",
    "REGEXP_EXTRACT_ALL(a, b)\n1,22,é\n(\\d*)",
    "REGEXP_REPLACE(a, b, c)\na  b\n\\h+|\\R\n$1",
    "STR_TO_MAP(a, b, c)\na=1;b=2\n;\n=",
    "SPLIT_INDEX(a, b, CAST(c AS INT))\na, b, c\n, \n1",
    "SPLIT(a, b)\na,é,,c\n,",
    "PRINTF(a, b, CAST(c AS DOUBLE), CAST(c AS BIGINT))\n%-5.2S %2$,010.3f %<e %<g %<a %3$(d %<#x "
    "%n%%\né\n-1234",
    "a IS JSON\n[1, {\"a\": null}, -2.5e3, \"\\ud83d\\ude00\"]",
    "JSON_VALUE(a, b)\n{\"a\": [{\"b c\": 1.0}, true]}\nstrict $.a[0]['b c']",
    "JSON_VALUE(a, b RETURNING DOUBLE)\n{\"a\": [1, 2.5]}\n$.a.length()",
    "JSON_QUERY(a, b WITH ARRAY WRAPPER)\n{\"a\": [{\"n\": 2}, {}]}\nlax $..a[?(@.n >= 1 && !(@.s == 'x') || "
    "$.a)].*",
    "JSON_QUERY(a, b RETURNING ARRAY<STRING>)\n[[1, 2], [\"x\"], 3]\n$[-2:][0, 1]",
    "JSON_EXISTS(a, b)\n{\"a\": {\"b\": null}}\n$['a', 'c'][*]",
    "JSON_UNQUOTE(a) || JSON_QUOTE(a)\n\"\\u00e9\\n\"",
    "JSON_ARRAY(JSON(a))\n{\"a\": 1e2}",
    "PARSE_JSON(a)\n{\"b\": [1.50, 1e400], \"a\": \"é\"}",
    "PARSE_URL(a, b)\nhttps://user@[::1]:80/p/../q?k=v#ref\nHOST",
    "PARSE_URL(a, 'QUERY', b)\nhttp://host/?a=1&b=2\nb",
    "URL_DECODE(a)\na+%C3%A9",
    "FROM_BASE64(a)\nw6k=",
    "UNHEX(a)\nc3A9f",
    "DECODE(CAST(a AS BYTES), b)\n\xFE\xFF\xD8\x3D\xDE\x01\nUTF-16",
    "ENCODE(a, b)\né😀\nUTF-16LE",
    "IS_DECIMAL(a)\n1.5e3d",
});

using Texts = std::array<std::string_view, 3>;

/// Null unless it is that of an example.
const syntax::Expression* find_expression(std::string_view sql) {
  static const auto expressions = [] {
    std::map<std::string_view, syntax::ExpressionPtr> parsed;
    for (std::string_view example : examples) {
      const std::string_view text = take_until('\n', example);
      parser::Tokens tokens{std::make_shared<Script>(Script{"input", std::string{text}})};
      parsed[text] = parser::parse_expression(tokens);
    }
    return parsed;
  }();
  const auto found = expressions.find(sql);
  return found == expressions.end() ? nullptr : found->second.get();
}

/// The first `varying` of the texts are columns, and the rest are constants.
ExprPtr bind(const syntax::Expression& expression, const Texts& texts, int varying) {
  static const session::State state{std::make_shared<test::ManualClock>()};
  binder::Environment environment = state.environment();
  environment.expressions.settings.zone = TimeZone::named("Europe/Oslo");
  binder::Scope scope;
  for (int index = 0; const std::string_view text : texts) {
    scope.add({.name = std::string(1, static_cast<char>('a' + index)),
               .value = index < varying ? column_ref(index, Type::string())
                                        : literal(constant_text(Type::string(), text))});
    ++index;
  }
  binder::Statement statement{&environment};
  return binder::ExpressionBinder{{&statement, &state.catalog.current()}, scope, {"SELECT"}}.bind(expression);
}

/// Some rows that are all the same.
Batch batch_of(const Texts& texts) {
  const Selection rows = Selection::all(2);
  std::vector<Column> columns;
  for (const std::string_view text : texts) {
    ColumnBuilder column{Type::string(), rows.size()};
    for (const RowIndex row : rows) column.set_text(row, text);
    columns.push_back(std::move(column).finish());
  }
  return {std::move(columns), rows};
}

/// Nothing if the expression is refused before it meets a row.
std::optional<std::string> outcome(const syntax::Expression& expression, const Texts& texts, int varying) {
  return unless_refused([&] {
    Evaluator evaluator{{bind(expression, texts, varying)}};
    return unless_refused([&] { return value_text(evaluator.evaluate(batch_of(texts)).front(), 1); })
        .value_or("an error");
  });
}

}  // namespace

void run(std::string_view input) {
  const syntax::Expression* expression = find_expression(take_until('\n', input));
  if (expression == nullptr) return;
  const Texts texts{take_until('\n', input), take_until('\n', input), input};
  // A constant pattern is prepared once, and may take a faster way.
  const auto prepared = outcome(*expression, texts, 1);
  const auto by_row = outcome(*expression, texts, std::ssize(texts));
  if (prepared && by_row) require_same("constant and varying arguments", *prepared, *by_row);
}

std::vector<std::string> seeds() { return {examples.begin(), examples.end()}; }

}  // namespace weir::fuzz
