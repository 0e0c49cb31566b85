#include "formats/json/record_parser.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "core/number_text.hpp"
#include "formats/json/bare_value.hpp"
#include "formats/json/syntax.hpp"
#include "formats/text/conversion.hpp"

namespace weir {

namespace {

bool has_decimal(const Type& type) {
  return type.is(TypeKind::decimal) || std::ranges::any_of(type.fields(), has_decimal, &Field::type);
}

}  // namespace

using json::checked;
using json::Kind;
using json::Object;
using json::Value;

class RecordParser::Walker {
public:
  Walker(CellTable& table, const JsonOptions& options) : table_{table}, options_{options} {}

  void parse(std::string_view record, size_t origin, RecordTrace* trace) {
    trace_ = trace;
    json::Document document;
    if (json::start(parser_, record, document) == json::Start::has_control_characters) {
      give_up_trace();
      json::start(parser_, table_.own(json::with_controls_escaped(record)), document);
    }
    if (checked(document.type()) == Kind::array) {
      give_up_trace();
      for (auto element : checked(document.get_array())) read_record(checked(element.get_object()), origin);
    } else {
      read_record(checked(document.get_object()), origin);
    }
    json::require_end(document);
  }

private:
  void give_up_trace() {
    if (trace_ != nullptr) trace_->complete = false;
    trace_ = nullptr;
  }

  void read_record(Object object, size_t origin) {
    read_fields(object, table_.root(), table_.size());
    table_.end_row(origin);
  }

  void read_fields(Object object, CellColumn& parent, RowIndex row) {
    for (auto member : object) {
      auto field = checked(std::move(member));
      CellColumn* column = parent.find(checked(field.unescaped_key()));
      if (column == nullptr || !column->used()) {
        skip(field.value(), 0);
        continue;
      }
      if (column->has(row)) {
        give_up_trace();
        column->forget_from(row);
      }
      read(field.value(), *column, row);
    }
    if (!options_.fail_on_missing_field) return;
    for (const CellColumn& column : parent.children()) {
      if (!column.used() || column.has(row)) continue;
      throw input_error("the field `{}` is missing", column.path())
          .hint("without 'json.fail-on-missing-field', it would be NULL");
    }
  }

  void read(Value value, CellColumn& column, RowIndex row) {
    const Kind kind = checked(value.type());
    const Type& type = column.type();
    if (kind != Kind::object && kind != Kind::array && !type.is_nested()) {
      return read_scalar(value, column, row);
    }
    if (kind == Kind::null) {
      json::bare_token(value);
      if (trace_ != nullptr) trace_->nulls.push_back(&column);
      return column.add_null(row);
    }
    if (kind == Kind::object && type.is(TypeKind::row)) {
      if (trace_ != nullptr) trace_->rows.push_back(&column);
      column.add_rows(row);
      return read_fields(checked(value.get_object()), column, row);
    }
    give_up_trace();
    if (kind == Kind::array && type.is(TypeKind::array)) return read_array(value, column, row);
    if (kind == Kind::object && type.is_nested() && !type.is(TypeKind::array)) {
      return read_map(checked(value.get_object()), column, row);
    }
    std::string text;
    json::append_compact(text, value, fractions_);
    if (type.is_text()) return column.add(row, table_.own(text));
    if (!options_.ignore_parse_errors) throw unreadable_value(column, text);
    column.add_null(row);
  }

  void read_scalar(Value value, CellColumn& column, RowIndex row) {
    const std::string_view token = note_scalar(value, &column);
    if (token.front() == '"') {
      const std::string_view raw = token.substr(1, token.size() - 2);
      column.add(row, is_escaped(raw) ? table_.own(checked(value.get_string())) : raw);
    } else if (token == "null") {
      column.add_null(row);
    } else {
      column.add(row, column.type().is_integer() && is_fractional(token) ? whole_part(token) : token);
    }
  }

  /// As in Flink, an integer column drops the fraction of a number.
  std::string_view whole_part(std::string_view number) {
    give_up_trace();
    const double value = parse_double(number).value_or(INFINITY);
    if (std::abs(value) >= 0x1p63) return number;
    std::string text;
    append_integer(text, static_cast<int64_t>(value));
    return table_.own(text);
  }

  void read_array(Value value, CellColumn& column, RowIndex row) {
    RowIndex size = 0;
    for (auto element : checked(value.get_array())) {
      read(checked(element), column.children()[0], column.next_element() + size++);
    }
    column.add_list(row, size);
  }

  void read_map(Object object, CellColumn& column, RowIndex row) {
    // Of entries with the same key, the last counts.
    std::unordered_map<std::string_view, size_t> entries_left;
    for (auto member : object) ++entries_left[json::raw_key(checked(std::move(member)))];
    checked(object.reset());
    RowIndex size = 0;
    for (auto member : object) {
      auto field = checked(std::move(member));
      if (--entries_left[json::raw_key(field)] > 0) {
        skip(field.value(), 0);
        continue;
      }
      const RowIndex entry = column.next_element() + size++;
      column.children()[0].add(entry, table_.own(checked(field.unescaped_key())));
      read(field.value(), column.children()[1], entry);
    }
    column.add_list(row, size);
  }

  /// simdjson validates only what is visited, so this visits everything.
  void skip(Value value, int depth) {
    json::require_depth(depth);
    const Kind kind = checked(value.type());
    if (kind == Kind::object) {
      for (auto member : checked(value.get_object())) {
        auto field = checked(std::move(member));
        checked(field.unescaped_key());
        skip(field.value(), depth + 1);
      }
    } else if (kind == Kind::array) {
      for (auto element : checked(value.get_array())) skip(checked(element), depth + 1);
    } else if (is_escaped(note_scalar(value, nullptr))) {
      checked(value.get_string());
    }
  }

  /// Shapes leave strings with escapes to the parser.
  bool is_escaped(std::string_view text) {
    if (text.find('\\') == std::string_view::npos) return false;
    give_up_trace();
    return true;
  }

  std::string_view note_scalar(Value& value, CellColumn* column) {
    const std::string_view token =
        checked(value.type()) == Kind::string ? json::string_token(value) : json::bare_token(value);
    if (trace_ != nullptr) trace_->scalars.push_back({token, column});
    return token;
  }

  CellTable& table_;
  const JsonOptions& options_;
  json::Fractions fractions_ =
      has_decimal(table_.root().type()) ? json::Fractions::as_decimals : json::Fractions::as_doubles;
  json::Parser parser_;
  RecordTrace* trace_ = nullptr;
};

RecordParser::RecordParser(CellTable& table, const JsonOptions& options)
    : walker_{std::make_unique<Walker>(table, options)} {}

RecordParser::~RecordParser() = default;

void RecordParser::parse(std::string_view record, size_t origin, RecordTrace* trace) {
  try {
    walker_->parse(record, origin, trace);
  } catch (const simdjson::simdjson_error& error) {
    throw input_error("cannot read {} as JSON: {}", quoted_excerpt(record), json::explain(error.error()));
  }
}

}  // namespace weir
