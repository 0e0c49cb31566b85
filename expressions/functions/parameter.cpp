#include "expressions/functions/parameter.hpp"

namespace weir::param {
namespace {

bool is_numeric(const Type& type) { return type.is_numeric(); }

}  // namespace

constexpr Parameter any{"any type", [](const Type&) { return true; }, [] { return Type{}; }};
constexpr Parameter boolean{"BOOLEAN", is_one_of<TypeKind::boolean>, Type::boolean};
constexpr Parameter integer{"integer", [](const Type& type) { return type.is_integer(); }, Type::integer};
constexpr Parameter exact{"exact number", [](const Type& type) { return type.is_exact_numeric(); },
                          Type::integer};
constexpr Parameter decimal{"DECIMAL", is_one_of<TypeKind::decimal>, [] { return Type::decimal(10, 0); }};
constexpr Parameter numeric{"number", is_numeric, Type::integer};
constexpr Parameter real{"number", is_numeric, Type::float64, true};
constexpr Parameter text{"STRING", [](const Type& type) { return type.is_text(); }, Type::string};
constexpr Parameter binary{"BYTES", [](const Type& type) { return type.is_binary(); }, Type::bytes};
constexpr Parameter date{"DATE", is_one_of<TypeKind::date>, Type::date};
constexpr Parameter time{"TIME", is_one_of<TypeKind::time>, [] { return Type::time(); }};
constexpr Parameter timestamp{"TIMESTAMP", is_one_of<TypeKind::timestamp>, [] { return Type::timestamp(3); }};
constexpr Parameter timestamp_ltz{"TIMESTAMP_LTZ", is_one_of<TypeKind::timestamp_ltz>,
                                  [] { return Type::timestamp_ltz(3); }};
constexpr Parameter interval_months{"year-month INTERVAL", is_one_of<TypeKind::interval_months>,
                                    Type::interval_months};
constexpr Parameter interval_millis{"day-time INTERVAL", is_one_of<TypeKind::interval_millis>,
                                    Type::interval_millis};
constexpr Parameter array{"ARRAY", is_one_of<TypeKind::array>, [] { return Type::array(Type{}); }};
constexpr Parameter map{"MAP", is_one_of<TypeKind::map>, [] { return Type::map(Type{}, Type{}); }};

Parameter optional(Parameter parameter) {
  parameter.count = Parameter::Count::optional;
  return parameter;
}

Parameter repeated(Parameter parameter) {
  parameter.count = Parameter::Count::repeated;
  return parameter;
}

}  // namespace weir::param
