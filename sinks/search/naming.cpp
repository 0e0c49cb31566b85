#include "sinks/search/naming.hpp"

#include <algorithm>

#include "core/ascii.hpp"
#include "core/errors.hpp"
#include "core/json_text.hpp"
#include "core/number_text.hpp"
#include "core/wording.hpp"
#include "sinks/java_text.hpp"

namespace weir::search {
namespace {

constexpr size_t absent = std::string_view::npos;

bool means_now(std::string_view name) {
  std::string word = ascii::lower(name);
  std::erase(word, ' ');
  return word == "now()" || word == "current_timestamp";
}

int column_named(std::string_view name, const Schema& columns) {
  const auto found = std::ranges::find(columns, name, &Field::name);
  if (found == columns.end()) {
    throw input_error("the table has no physical column {}", quoted_excerpt(name))
        .hint(did_you_mean(name, names_of(columns)));
  }
  return static_cast<int>(found - columns.begin());
}

std::string_view default_time_pattern(TypeKind kind) {
  switch (kind) {
    case TypeKind::date: return "yyyy_MM_dd";
    case TypeKind::time: return "HH_mm_ss";
    case TypeKind::timestamp: return "yyyy_MM_dd_HH_mm_ss";
    default: return "yyyy_MM_dd_HH_mm_ssX";
  }
}

Timestamp time_at(const Column& column, RowIndex row) {
  if (column.type().is_timestamp()) return column.at<Timestamp>(row);
  return {column.at<int64_t>(row) * (column.type().is(TypeKind::date) ? millis_per_day : 1)};
}

/// Flink takes the text of its internal value, which for some types is not that of their Java class.
void append_id_part(std::string& out, const Column& column, RowIndex row) {
  switch (column.type().kind()) {
    case TypeKind::decimal: append_decimal(out, column.at<Int128>(row), column.type().scale()); break;
    case TypeKind::timestamp_ltz: append_java_date_time(out, column.at<Timestamp>(row)); break;
    case TypeKind::interval_months: out += fmt::format("P{}D", column.at<int64_t>(row)); break;
    default: append_java_value(out, column, row);
  }
}

}  // namespace

IndexPattern::IndexPattern(std::string_view pattern, const TableSpec& table) {
  if (pattern.empty()) throw Error{"expected a name"};
  const size_t open = pattern.find('{');
  prefix_ = pattern.substr(0, open);
  if (open == absent) return;
  const size_t close = pattern.find('}', open);
  if (close == absent) throw Error{"its `{` lacks a `}`"};
  if (pattern.find('{', open + 1) != absent) {
    throw Error{"it may have only one part in braces"}.hint(
        "put the parts together in a column of the table");
  }
  suffix_ = pattern.substr(close + 1);
  read_placeholder(pattern.substr(open + 1, close - open - 1), table);
}

void IndexPattern::read_placeholder(std::string_view placeholder, const TableSpec& table) {
  const size_t bar = placeholder.find('|');
  const std::string_view name = placeholder.substr(0, bar);
  if (bar == absent || !means_now(name)) column_ = column_named(name, table.columns);
  const Type type = column_ ? table.columns[*column_].type : Type::timestamp_ltz(3);
  if (!type.is_datetime() && (bar != absent || !(type.is_text() || type.is_integer()))) {
    throw input_error("`{}` is {}, and not {}", name, type.to_string(),
                      bar == absent ? "a string, an integer, a date or a time" : "a date or a time");
  }
  if (bar == absent) return;
  const std::string_view written = placeholder.substr(bar + 1);
  DatePattern pattern{written.empty() ? default_time_pattern(type.kind()) : written,
                      DatePattern::Dialect::java_time};
  formatter_.emplace(std::move(pattern));
  if (type.is(TypeKind::timestamp_ltz)) zone_ = table.zone;
}

void IndexPattern::append_name(std::string& out, const Batch& batch, RowIndex row, const Clock& clock) {
  out += prefix_;
  if (column_) {
    append_field(out, batch.column(*column_), row);
  } else if (formatter_) {
    out += formatter_->format({clock.now()}, zone_);
  }
  out += suffix_;
}

void IndexPattern::append_field(std::string& out, const Column& column, RowIndex row) {
  if (column.is_null(row)) {
    out += "null";
  } else if (formatter_) {
    out += formatter_->format(time_at(column, row), zone_);
  } else if (column.type().is(TypeKind::date) || column.type().is(TypeKind::time)) {
    append_integer(out, column.at<int64_t>(row));
  } else {
    append_id_part(out, column, row);
  }
}

DocumentNamer::DocumentNamer(const TableSpec& table, IndexPattern index, std::string key_delimiter)
    : index_{std::move(index)}, key_{table.primary_key}, key_delimiter_{std::move(key_delimiter)} {
  for (const int position : key_) {
    const auto& [name, type] = table.columns[position];
    if (type.is_text() || type.is_numeric() || type.is_datetime() || type.is_interval()) continue;
    if (!type.is(TypeKind::boolean))
      throw input_error("`{}` is {}, which cannot be part of a document's id", name, type.to_string());
  }
}

void DocumentNamer::append_target(std::string& out, const Batch& batch, RowIndex row, const Clock& clock) {
  scratch_.clear();
  index_.append_name(scratch_, batch, row, clock);
  append_json_string(out += R"({"_index":)", scratch_);
  if (gives_ids()) {
    scratch_.clear();
    for (size_t i = 0; i < key_.size(); ++i) {
      if (i > 0) scratch_ += key_delimiter_;
      append_id_part(scratch_, batch.column(key_[i]), row);
    }
    if (scratch_.empty())
      throw Error{"a row's primary key is the empty string, which cannot be a document's id"};
    append_json_string(out += R"(,"_id":)", scratch_);
  }
  out += '}';
}

}  // namespace weir::search
