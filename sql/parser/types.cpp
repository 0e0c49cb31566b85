#include <set>

#include "core/errors.hpp"
#include "sql/parser/grammar.hpp"

namespace weir::parser {
namespace {

/// `(n)`
int accept_size(Tokens& tokens, std::string_view what, int least, int most, int fallback) {
  if (!tokens.accept("(")) return fallback;
  const auto size = static_cast<int>(parse_count(tokens, what, least, most));
  tokens.expect(")");
  return size;
}

int accept_length(Tokens& tokens) { return accept_size(tokens, "a length", 1, Type::max_length, 1); }

int accept_time_precision(Tokens& tokens, int fallback) {
  return accept_size(tokens, "a precision", 0, Type::max_time_precision, fallback);
}

Type parse_decimal(Tokens& tokens) {
  constexpr int default_precision = 10;
  if (!tokens.accept("(")) return Type::decimal(default_precision, 0);
  const int64_t precision = parse_count(tokens, "a precision", 1, Type::max_decimal_precision);
  const int64_t scale = tokens.accept(",") ? parse_count(tokens, "a scale", 0, precision) : 0;
  tokens.expect(")");
  return Type::decimal(static_cast<int>(precision), static_cast<int>(scale));
}

std::optional<Type> accept_string_type(Tokens& tokens) {
  const auto varying = [&] { return tokens.at("(") ? accept_length(tokens) : Type::max_length; };
  if (tokens.accept_any({"VARCHAR", "CHAR VARYING", "CHARACTER VARYING"})) return Type::varchar(varying());
  if (tokens.accept_any({"CHAR", "CHARACTER"})) return Type::character(accept_length(tokens));
  if (tokens.accept_any({"VARBINARY", "BINARY VARYING"})) return Type::varbinary(varying());
  if (tokens.accept("BINARY")) return Type::binary(accept_length(tokens));
  return std::nullopt;
}

std::optional<Type> accept_time_type(Tokens& tokens) {
  constexpr int default_precision = 6;
  const Span start = tokens.here();
  if (tokens.accept("TIMESTAMP_LTZ")) {
    return Type::timestamp_ltz(accept_time_precision(tokens, default_precision));
  }
  const auto name = tokens.accept_any({"TIMESTAMP", "TIME"});
  if (!name) return std::nullopt;
  const bool has_date = name == "TIMESTAMP";
  const int precision = accept_time_precision(tokens, has_date ? default_precision : 0);
  if (has_date && tokens.accept("WITH LOCAL TIME ZONE")) return Type::timestamp_ltz(precision);
  if (tokens.accept("WITH TIME ZONE")) {
    throw unsupported("WITH TIME ZONE", tokens.since(start)).hint("use TIMESTAMP_LTZ");
  }
  tokens.accept("WITHOUT TIME ZONE");
  return has_date ? Type::timestamp(precision) : Type::time(precision);
}

Type parse_interval_type(Tokens& tokens) {
  const auto parse_unit = [&] {
    std::string unit = parse_time_unit(tokens);
    accept_time_precision(tokens, 0);
    return unit;
  };
  const std::string unit = parse_unit();
  if (tokens.accept("TO")) parse_unit();
  return unit == "YEAR" || unit == "MONTH" ? Type::interval_months() : Type::interval_millis();
}

/// `name type, ...` and the bracket that closes them.
Schema parse_fields(Tokens& tokens, std::string_view closing) {
  Schema fields;
  std::set<std::string> names;
  do {
    const syntax::Identifier name = parse_identifier(tokens);
    if (!names.insert(name.text).second) {
      throw input_error("this ROW has two fields named `{}`", name.text).at(name.span);
    }
    fields.push_back({name.text, parse_type(tokens)});
    if (tokens.at(Token::Kind::text)) tokens.next();
  } while (tokens.expect_any({",", closing}) == ",");
  return fields;
}

Type parse_structured(Tokens& tokens) {
  tokens.expect("<");
  std::string class_name = parse_text(tokens);
  const bool has_fields = tokens.expect_any({",", ">"}) == ",";
  return Type::structured(std::move(class_name), has_fields ? parse_fields(tokens, ">") : Schema{});
}

std::optional<Type> accept_nested_type(Tokens& tokens) {
  if (tokens.accept("ROW"))
    return Type::row(parse_fields(tokens, tokens.expect_any({"<", "("}) == "<" ? ">" : ")"));
  if (tokens.accept("STRUCTURED")) return parse_structured(tokens);
  const auto name = tokens.accept_any({"ARRAY", "MULTISET", "MAP"});
  if (!name) return std::nullopt;
  tokens.expect("<");
  Type type = parse_type(tokens);
  if (name == "MAP") {
    tokens.expect(",");
    type = Type::map(type, parse_type(tokens));
  } else {
    type = name == "ARRAY" ? Type::array(type) : Type::multiset(type);
  }
  tokens.expect(">");
  return type;
}

Type parse_base_type(Tokens& tokens) {
  const auto plain = tokens.choose<Type>({{"STRING", Type::string()},
                                          {"BYTES", Type::bytes()},
                                          {"BOOLEAN", Type::boolean()},
                                          {"TINYINT", Type::tinyint()},
                                          {"SMALLINT", Type::smallint()},
                                          {"INT", Type::integer()},
                                          {"INTEGER", Type::integer()},
                                          {"BIGINT", Type::bigint()},
                                          {"FLOAT", Type::float32()},
                                          {"REAL", Type::float32()},
                                          {"DOUBLE PRECISION", Type::float64()},
                                          {"DOUBLE", Type::float64()},
                                          {"DATE", Type::date()},
                                          {"VARIANT", Type::variant()}});
  if (plain) return *plain;
  if (tokens.accept_any({"DECIMAL", "DEC", "NUMERIC"})) return parse_decimal(tokens);
  if (tokens.accept("INTERVAL")) return parse_interval_type(tokens);
  for (const auto accept : {accept_string_type, accept_time_type, accept_nested_type}) {
    if (const std::optional<Type> type = accept(tokens)) return *type;
  }
  if (tokens.at("RAW")) throw unsupported("the type RAW", tokens.here());
  throw tokens.expected("a type");
}

Type accept_nullability(Tokens& tokens, const Type& type) {
  if (tokens.accept("NOT NULL")) return type.not_null();
  if (!tokens.at("NULL ON")) tokens.accept("NULL");
  return type;
}

}  // namespace

Type parse_type(Tokens& tokens) {
  Tokens::Nesting nesting{tokens};
  Type type = accept_nullability(tokens, parse_base_type(tokens));
  while (const auto collection = tokens.accept_any({"ARRAY", "MULTISET"})) {
    nesting.sink();
    type = accept_nullability(tokens, collection == "ARRAY" ? Type::array(type) : Type::multiset(type));
  }
  return type;
}

}  // namespace weir::parser
