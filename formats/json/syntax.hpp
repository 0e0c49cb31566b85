#pragma once

#include <string>
#include <string_view>

#include <simdjson.h>

#include "core/errors.hpp"

/// What simdjson's on-demand parser leaves to its caller. Bad syntax throws `simdjson_error`.
namespace weir::json {

using Parser = simdjson::ondemand::parser;
using Document = simdjson::ondemand::document;
using Value = simdjson::ondemand::value;
using Object = simdjson::ondemand::object;
using Kind = simdjson::ondemand::json_type;

template <class T>
T checked(simdjson::simdjson_result<T> result) {
  T value;
  const simdjson::error_code error = std::move(result).get(value);
  if (error != simdjson::SUCCESS) throw simdjson::simdjson_error{error};
  return value;
}

enum class Start : uint8_t { ok, has_control_characters };

/// `record` must be padded as a `Buffer` is.
Start start(Parser& parser, std::string_view record, Document& document);
void require_end(Document& document);
void require_depth(int depth);

/// A string as it is written, with its quotes.
std::string_view string_token(Value& value);
/// A number, `true`, `false` or `null`, validated.
std::string_view bare_token(Value& value);
/// A key as it is written, without its quotes.
std::string_view raw_key(const simdjson::ondemand::field& field);

/// Flink lets strings hold tabs and other control characters as they are; simdjson does not.
std::string with_controls_escaped(std::string_view record);

/// What a fraction inside a JSON text passes through. In Flink it is a decimal if the table has one anywhere.
enum class Fractions : uint8_t { as_doubles, as_decimals };

/// A value as Flink puts it into a STRING column.
void append_compact(std::string& out, Value value, Fractions fractions, int depth = 0);

std::string_view explain(simdjson::error_code error);

}  // namespace weir::json
