#include "tests/sql/random/tables.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "core/wording.hpp"

namespace weir::test {
namespace {

using enum Time::Kind;

/// In seconds.
constexpr int longest_delay = 3;

std::string json_of(const Words& row) { return "{" + joined(row, ",") + "}"; }

std::string csv_of(const Words& row) {
  return joined(row, ",", [](const std::string& field) { return field.substr(field.find(':') + 1); });
}

/// No row lies on the watermark of a late table, which weir sends one millisecond after Flink.
std::string watermark_delay(Time::Kind kind) {
  return kind == late ? "'1.1' SECOND" : kind == punctual ? "'4' SECOND" : "'1' HOUR";
}

}  // namespace

RandomTable::RandomTable(Choices& choices, Dialect dialect, std::string name, Time::Kind time)
    : choices_{&choices}, relation_{name, {{name + "_k", Domain::integer}}, {name + "_ts", time}} {
  for (int count = 1 + choices.below(3); count > 0; --count)
    relation_.columns.push_back({fmt::format("{}_{}", name, count), random_domain(choices, dialect)});
  for (const Term& column : relation_.columns) {
    // Flink's generated code often fails to compile for SMALLINT.
    const std::string type = choices.among(spellings_of(column.domain).types);
    types_.push_back(type == "SMALLINT" && dialect == Dialect::flink ? "INT" : type);
  }
  has_key_ = time == versioned || (time == none && choices.one_in(2));
  relation_.time.is_unique = !is_changelog() && !choices.one_in(4);
  const auto is_nested = [](const Term& column) {
    return column.domain == Domain::array || column.domain == Domain::row;
  };
  is_csv_ =
      dialect == Dialect::weir && std::ranges::none_of(relation_.columns, is_nested) && choices.one_in(2);
}

bool RandomTable::is_changelog() const {
  return relation_.time.kind == none || relation_.time.kind == versioned;
}

void RandomTable::fill(bool many) {
  many_ = many;
  is_changelog() ? change_rows() : append_rows();
}

bool RandomTable::wants_more(int count) {
  return many_ ? count < 240 && choices_->below(200) != 0
               : count < 24 && choices_->below(count < 8 ? 60 : 14) != 0;
}

RandomTable::Row RandomTable::random_row() {
  Row row;
  for (const Term& column : relation_.columns) {
    const std::string value = many_ && column.domain == Domain::integer
                                  ? std::to_string(choices_->below(60))
                                  : choices_->among(spellings_of(column.domain).json_values);
    row.push_back(fmt::format(R"("{}":{})", column.sql, value));
  }
  return row;
}

std::string RandomTable::time_field(int millis) const {
  return fmt::format(R"("{}":"2024-01-01 00:{:02}:{:02}.{:03}")", relation_.time.sql, millis / 60'000,
                     millis / 1000 % 60, millis % 1000);
}

/// Times are quarters of a second: Flink sends a watermark at once only if it has moved by over 200 ms.
void RandomTable::append_rows() {
  constexpr int quarter = 250;
  std::set<int> times;
  int second = 2 * longest_delay;
  for (int count = 0; wants_more(count); ++count) {
    second += choices_->among<int>({0, 1, 1, 2, 0, 7});
    int time =
        1000 * (second - choices_->below(relation_.time.kind == late ? 2 * longest_delay : longest_delay));
    if (choices_->one_in(3)) time += quarter * choices_->below(4);
    while (relation_.time.is_unique && !times.insert(time).second) time += quarter;
    second = std::max(second, time / 1000);
    rows_.push_back(random_row());
    rows_.back().push_back(time_field(time));
  }
}

void RandomTable::change_rows() {
  const auto log = [&](char kind, const std::string& before, const std::string& after) {
    events_.push_back(fmt::format(R"({{"op":"{}","before":{},"after":{}}})", kind, before, after));
  };
  for (int count = 0, second = 0; wants_more(count); ++count) {
    Row row = random_row();
    if (relation_.time.kind == versioned)
      row.push_back(time_field(1000 * (second += 1 + choices_->below(3))));
    auto old = rows_.begin() + choices_->below(rows_.size() + 1);
    if (has_key_) {
      row[0] = fmt::format(R"("{}":{})", relation_.columns[0].sql, choices_->below(many_ ? 60 : 5));
      old = std::ranges::find(rows_, row[0], [](const Row& other) { return other[0]; });
    } else if (choices_->one_in(2)) {
      old = rows_.end();
    }
    if (old == rows_.end()) {
      log('c', "null", json_of(rows_.emplace_back(row)));
    } else if (choices_->one_in(3)) {
      log('d', json_of(*old), "null");
      rows_.erase(old);
    } else {
      log('u', json_of(*old), json_of(row));
      *old = row;
    }
  }
}

TableText RandomTable::as_stream() const {
  if (!is_changelog()) return as_bounded();
  const std::string key = fmt::format(", PRIMARY KEY ({}) NOT ENFORCED", relation_.columns[0].sql);
  return text(events_, 1, has_key_ ? key : "", "'debezium-json'");
}

TableText RandomTable::as_bounded() const {
  Words lines;
  std::ranges::transform(rows_, std::back_inserter(lines), is_csv_ ? csv_of : json_of);
  return text(lines, file_count_, "", is_csv_ ? "'csv', 'csv.null-literal' = 'null'" : "'json'");
}

TableText RandomTable::text(const Words& lines, int file_count, const std::string& key,
                            const std::string& format) const {
  std::string files;
  for (int file = 0; file < file_count; ++file) {
    files += fmt::format("=== file {}/part-{}\n", relation_.sql, file);
    for (size_t line = file; line < lines.size(); line += file_count) files += lines[line] + '\n';
  }
  Words columns;
  for (const Term& column : relation_.columns) columns.push_back(column.sql + ' ' + types_[columns.size()]);
  if (relation_.time.kind != none) {
    columns.push_back(fmt::format("{0} TIMESTAMP(3), WATERMARK FOR {0} AS {0} - INTERVAL {1}",
                                  relation_.time.sql, watermark_delay(relation_.time.kind)));
  }
  return {files,
          fmt::format("CREATE TABLE {0} ({1}{2})\n"
                      "  WITH ('connector' = 'filesystem', 'path' = '${{DIR}}/{0}', 'format' = {3});\n",
                      relation_.sql, joined(columns, ", "), key, format)};
}

}  // namespace weir::test
