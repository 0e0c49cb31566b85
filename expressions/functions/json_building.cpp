#include <cstdint>
#include <string>

#include "core/ascii.hpp"
#include "core/errors.hpp"
#include "core/json_text.hpp"
#include "core/utf16.hpp"
#include "expressions/functions/families.hpp"
#include "expressions/functions/text_results.hpp"
#include "expressions/json/json_parser.hpp"
#include "expressions/json/json_writer.hpp"
#include "expressions/text/characters.hpp"

namespace weir {
namespace {

using Text = std::string_view;

struct WriteValue {
  JsonWriter writer;

  void operator()(std::span<const Column> inputs, const Selection& rows, ColumnBuilder& out) {
    for (const RowIndex row : rows) {
      writer.clear();
      writer.append(inputs[0], row);
      out.set_text(row, writer.text());
    }
  }
};

/// These calls are never folded, because what they give is JSON already, while the same text as a literal is
/// a string.
bool gives_json(const Expr& value) {
  return value.is_call("JSON_OBJECT") || value.is_call("JSON_ARRAY") || value.is_call("JSON");
}

ExprPtr resolve_json_string(CallSite& call) {
  if (gives_json(*call.argument(0))) return call.argument(0);
  if (!JsonWriter::can_write(call.type(0))) {
    throw call.error(0, fmt::format("{} has no form in JSON, whose keys are text", call.type(0).to_string()));
  }
  return call.compute(Type::string(), {.loop = WriteValue{}});
}

/// Joins inputs that are JSON already. The first input is the ON NULL clause.
struct Assemble {
  bool is_object;
  bool keeps_nulls;
  JsonWriter writer;

  void operator()(std::span<const Column> inputs, const Selection& rows, ColumnBuilder& out) {
    for (const RowIndex row : rows) {
      writer.clear();
      if (is_object) {
        write_object(inputs.subspan(1), row);
      } else {
        write_array(inputs.subspan(1), row);
      }
      out.set_text(row, writer.text());
    }
  }

  void write(const Column& json, RowIndex row) {
    writer.append_verbatim(json.is_null(row) ? "null" : json.at<StringRef>(row).view());
  }

  void write_object(std::span<const Column> keys_and_values, RowIndex row) {
    const size_t object = writer.begin_object();
    for (size_t i = 0; i + 1 < keys_and_values.size(); i += 2) {
      const Column& key = keys_and_values[i];
      if (key.is_null(row)) throw input_error("the key of a JSON object is NULL");
      if (keeps_nulls || !keys_and_values[i + 1].is_null(row))
        writer.add_member(key.at<StringRef>(row).view(), i + 1);
    }
    writer.end_object(object, [&](size_t value) { write(keys_and_values[value], row); });
  }

  void write_array(std::span<const Column> values, RowIndex row) {
    writer.append_verbatim("[");
    for (const Column& value : values) {
      if (!keeps_nulls && value.is_null(row)) continue;
      if (writer.text().size() > 1) writer.append_verbatim(",");
      write(value, row);
    }
    writer.append_verbatim("]");
  }
};

ExprPtr resolve_constructor(CallSite& call) {
  const bool is_object = call.name() == "JSON_OBJECT";
  for (size_t i = 1; i < call.size(); ++i) {
    if (!is_object || i % 2 == 0) {
      call.replace(i, call.call("JSON_STRING", {call.argument(i)}));
    } else if (!call.type(i).is_text()) {
      throw call.error(i, "a key must be text");
    } else if (call.type(i).nullable()) {
      call.fallible();
    }
  }
  return call.compute(Type::string(), {.loop = Assemble{is_object, call.keyword(0) == "NULL"},
                                       .sees_null = ColumnFunction::all_inputs});
}

/// Rewrites JSON in the writer's spelling.
class Normalize {
public:
  explicit Normalize(JsonWriter::Numbers numbers) : writer_{numbers} {}

  /// Nothing if `text` is not JSON.
  std::optional<Text> operator()(Text text, bool allows_duplicate_keys) {
    const JsonValue* value = parser_.parse(text);
    if (value == nullptr) return std::nullopt;
    writer_.clear();
    writer_.append(*value);
    if (writer_.met_duplicate_key() && !allows_duplicate_keys) return std::nullopt;
    return writer_.text();
  }

private:
  JsonParser parser_;
  JsonWriter writer_;
};

Text or_fail(std::optional<Text> json, Text text, bool allows_duplicate_keys) {
  if (json) return *json;
  throw input_error("{} is not JSON{}", quoted_excerpt(text),
                    allows_duplicate_keys ? "" : ", or repeats a key");
}

struct EmbedJson {
  Normalize normalize{JsonWriter::Numbers::keep_scale};

  std::optional<Text> operator()(Text text) {
    if (ascii::trim(text).empty()) return std::nullopt;
    return or_fail(normalize(text, true), text, true);
  }
};

ExprPtr resolve_parse(CallSite& call) {
  if (call.size() == 1)
    return call.call(call.name(),
                     {call.argument(0), literal(constant<bool>(Type::boolean().not_null(), false))});
  Normalize normalize{JsonWriter::Numbers::by_value};
  if (call.name() == "TRY_PARSE_JSON") return call.lift(Type::variant(), normalize);
  return call.fallible().lift(Type::variant(), [normalize](Text text, bool allows_duplicate_keys) mutable {
    return or_fail(normalize(text, allows_duplicate_keys), text, allows_duplicate_keys);
  });
}

void append_utf16_escape(TextBuffer& out, uint32_t unit) { out.append(fmt::format("\\u{:04x}", unit)); }

/// Unlike other JSON text, this escapes slashes and all that is not ASCII.
struct Quote {
  std::string quoted;
  TextBuffer result;

  Text operator()(Text text) {
    quoted.clear();
    append_json_string(quoted, text);
    result.clear();
    for_each_character(quoted, [this](Text character) {
      if (character == "/") result.append('\\');
      if (character.size() == 1) return result.append(character.front());
      const uint32_t code_point = utf8::first_character(character).code_point;
      if (!utf16::needs_pair(code_point)) return append_utf16_escape(result, code_point);
      for (const uint32_t unit : utf16::pair_of(code_point)) append_utf16_escape(result, unit);
    });
    return result.view();
  }
};

struct Unquote {
  JsonParser parser;

  Text operator()(Text text) {
    const JsonValue* value = text.starts_with('"') && text.ends_with('"') ? parser.parse(text) : nullptr;
    return value != nullptr ? value->text : text;
  }
};

}  // namespace

void add_json_building_functions(FunctionRegistry& registry) {
  using param::any, param::boolean, param::optional, param::repeated, param::text;
  registry.begin_family("Writing JSON");

  registry.add({"JSON_STRING", "JSON_STRING(x)", "Any value as JSON."}).overload({any}, resolve_json_string);
  registry
      .add({"JSON_OBJECT", "JSON_OBJECT([KEY] k VALUE x, ... [NULL | ABSENT ON NULL])",
            "A JSON object, in the order of its keys."})
      .unfoldable()
      .overload({text, repeated(any)}, resolve_constructor);
  registry.add({"JSON_ARRAY", "JSON_ARRAY(x, ... [ABSENT | NULL ON NULL])", "A JSON array."})
      .unfoldable()
      .overload({text, repeated(any)}, resolve_constructor);
  registry
      .add({"JSON", "JSON(s)", "Makes JSON_OBJECT and JSON_ARRAY take `s` as JSON rather than as a string."})
      .unfoldable()
      .fallible()
      .lifted(EmbedJson{});
  registry.add({"JSON_QUOTE", "JSON_QUOTE(s)", "`s` as a JSON string, in ASCII."}).nullable().lifted(Quote{});
  registry.add({"JSON_UNQUOTE", "JSON_UNQUOTE(s)", "What a JSON string says; any other `s` as it is."})
      .lifted(Unquote{});
  registry.add({"PARSE_JSON", "PARSE_JSON(s[, allow_duplicate_keys])", "JSON text as a VARIANT."})
      .overload({text, optional(boolean)}, resolve_parse);
  registry
      .add({"TRY_PARSE_JSON", "TRY_PARSE_JSON(s[, allow_duplicate_keys])",
            "As PARSE_JSON, with NULL in place of an error."})
      .overload({text, optional(boolean)}, resolve_parse);
}

}  // namespace weir
