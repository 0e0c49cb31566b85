#include "tests/sql/random/tables.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/wording.hpp"

namespace weir::test {
namespace {

using Row = std::vector<std::string>;

constexpr int longest_delay = 3;

std::string json_value(Choices& choices, Domain domain) {
  switch (domain) {
    case Domain::text:
      return choices.word({R"("a")", R"("b")", "null", R"("")", R"("Ab")", R"("a string kept out of line")"});
    case Domain::decimal: return choices.word({"1", "2.5", "null", "-0.75", "0", "100.01"});
    case Domain::boolean: return choices.word({"true", "false", "null"});
    default: return choices.word({"1", "2", "0", "null", "3", "-2"});
  }
}

Row random_row(Choices& choices, const Terms& columns) {
  Row row;
  for (const Term& column : columns)
    row.push_back(fmt::format(R"("{}":{})", column.sql, json_value(choices, column.domain)));
  return row;
}

std::string json_of(const Row* row) { return row != nullptr ? "{" + joined(*row, ",") + "}" : "null"; }

/// Times are unique by their milliseconds, but some fall on the edge of a window.
std::string appended_rows(Choices& choices, const Relation& table) {
  std::string lines;
  std::vector<int> whole_seconds;
  for (int second = longest_delay, count = 1; count < 60 && choices.below(14) != 0; ++count) {
    second += choices.among<int>({0, 1, 1, 2, 7});
    const int time = second - choices.below(longest_delay);
    const bool is_whole = choices.one_in(2) && std::ranges::count(whole_seconds, time) == 0;
    if (is_whole) whole_seconds.push_back(time);
    Row row = random_row(choices, table.columns);
    row.push_back(fmt::format(R"("{}":"2024-01-01 00:{:02}:{:02}.{:03}")", table.time, time / 60, time % 60,
                              is_whole ? 0 : count));
    lines += json_of(&row) + '\n';
  }
  return lines;
}

std::string change_events(Choices& choices, const Terms& columns, bool has_key) {
  std::string lines;
  const auto log = [&](char kind, const Row* before, const Row* after) {
    lines +=
        fmt::format("{{\"op\":\"{}\",\"before\":{},\"after\":{}}}\n", kind, json_of(before), json_of(after));
  };
  std::vector<Row> live;
  for (int count = 0; count < 60 && choices.below(14) != 0; ++count) {
    Row row = random_row(choices, columns);
    auto old = live.begin() + choices.below(live.size() + 1);
    if (has_key) {
      row[0] = fmt::format(R"("{}":{})", columns[0].sql, choices.below(5));
      old = std::ranges::find(live, row[0], [](const Row& other) { return other[0]; });
    } else if (choices.one_in(2)) {
      old = live.end();
    }
    if (old == live.end()) {
      log('c', nullptr, &live.emplace_back(row));
    } else if (choices.one_in(3)) {
      log('d', &*old, nullptr);
      live.erase(old);
    } else {
      log('u', &*old, &row);
      *old = row;
    }
  }
  return lines;
}

}  // namespace

RandomTable RandomTable::declare(Choices& choices, std::string name, bool updates) {
  Terms columns{{name + "_k", Domain::integer}};
  for (int count = 1 + choices.below(3); count > 0; --count)
    columns.push_back({fmt::format("{}_{}", name, count), static_cast<Domain>(choices.below(4))});
  std::string time = updates ? "" : name + "_ts";
  return {{std::move(name), columns, time, !updates}, updates && choices.one_in(2)};
}

std::string RandomTable::file_section(Choices& choices) const {
  return fmt::format("=== file {}.json\n{}", relation.sql,
                     relation.time.empty() ? change_events(choices, relation.columns, has_key)
                                           : appended_rows(choices, relation));
}

std::string RandomTable::ddl() const {
  std::string columns = joined(relation.columns, ", ",
                               [](const Term& column) { return column.sql + ' ' + type_of(column.domain); });
  if (has_key) columns += fmt::format(", PRIMARY KEY ({}) NOT ENFORCED", relation.columns[0].sql);
  if (!relation.time.empty())
    columns += fmt::format(", {0} TIMESTAMP(3), WATERMARK FOR {0} AS {0} - INTERVAL '{1}' SECOND",
                           relation.time, longest_delay + 1);
  return fmt::format(
      "CREATE TABLE {0} ({1})\n  WITH ('connector' = 'filesystem', 'path' = '${{DIR}}/{0}.json', 'format' = "
      "'{2}');\n",
      relation.sql, columns, relation.time.empty() ? "debezium-json" : "json");
}

}  // namespace weir::test
