#include "expressions/functions/parameter.hpp"

namespace weir::param {
namespace {

bool is_numeric(const Type& type) { return type.is_numeric(); }

}  // namespace

const Parameter any{"any type", [](const Type&) { return true; }, [] { return Type{}; }};
const Parameter boolean{"BOOLEAN", is_one_of<TypeKind::boolean>, Type::boolean};
const Parameter integer{"integer", [](const Type& type) { return type.is_integer(); }, Type::integer};
const Parameter exact{"exact number", [](const Type& type) { return type.is_exact_numeric(); },
                      Type::integer};
const Parameter decimal{"DECIMAL", is_one_of<TypeKind::decimal>, [] { return Type::decimal(10, 0); }};
const Parameter numeric{"number", is_numeric, Type::integer};
const Parameter real{"number", is_numeric, Type::float64, true};
const Parameter text{"STRING", [](const Type& type) { return type.is_text(); }, Type::string};
const Parameter binary{"BYTES", [](const Type& type) { return type.is_binary(); }, Type::bytes};
const Parameter date{"DATE", is_one_of<TypeKind::date>, Type::date};
const Parameter time{"TIME", is_one_of<TypeKind::time>, [] { return Type::time(); }};
const Parameter timestamp{"TIMESTAMP", is_one_of<TypeKind::timestamp>, [] { return Type::timestamp(3); }};
const Parameter timestamp_ltz{"TIMESTAMP_LTZ", is_one_of<TypeKind::timestamp_ltz>,
                              [] { return Type::timestamp_ltz(3); }};
const Parameter interval_months{"year-month INTERVAL", is_one_of<TypeKind::interval_months>,
                                Type::interval_months};
const Parameter interval_millis{"day-time INTERVAL", is_one_of<TypeKind::interval_millis>,
                                Type::interval_millis};
const Parameter array{"ARRAY", is_one_of<TypeKind::array>, [] { return Type::array(Type{}); }};
const Parameter map{"MAP", is_one_of<TypeKind::map>, [] { return Type::map(Type{}, Type{}); }};

Parameter optional(Parameter parameter) {
  parameter.count = Parameter::Count::optional;
  return parameter;
}

Parameter repeated(Parameter parameter) {
  parameter.count = Parameter::Count::repeated;
  return parameter;
}

}  // namespace weir::param
