#pragma once

#include <string>

#include "weir/detail/callables.hpp"

/// SQL functions from C++ callables, whose signatures give the SQL types. Each partition calls a copy of its
/// own. An exception fails the job with an `Error` that names the function.
namespace weir {

/// Where an argument is NULL so is the result, unless the parameter is a `std::optional`.
///
///     session.add_function(weir::scalar_function("twice", [](int64_t n) { return 2 * n; }));
template <class F>
UserFunction scalar_function(std::string_view name, F function) {
  static_assert(
      detail::HasOneSignature<F>,
      "a SQL function must be copyable, and name the types of its parameters: `auto` gives no SQL type");
  if constexpr (detail::HasOneSignature<F>) {
    using Arguments = detail::SignatureOf<F>::Arguments;
    using Result = detail::SignatureOf<F>::Result;
    return {.name = std::string{name},
            .parameters = types_of(shape_of<Arguments>().columns),
            .result = sql_type<Result>(),
            .loop = detail::loop_over<Arguments>(
                [function = std::move(function)](ColumnBuilder& out, RowIndex row,
                                                 const Arguments& arguments) mutable {
                  Mapping<Result>::write(out, row, std::apply(function, arguments));
                })};
  } else {
    return {};
  }
}

/// For `LATERAL TABLE(name(...))`. The callable returns its rows as a range or a `weir::Generator`. Where an
/// argument is NULL there are none, unless the parameter is a `std::optional`.
template <class F>
UserFunction table_function(std::string_view name, F function) {
  static_assert(
      detail::HasOneSignature<F>,
      "a SQL function must be copyable, and name the types of its parameters: `auto` gives no SQL type");
  if constexpr (detail::HasOneSignature<F>) {
    using Arguments = detail::SignatureOf<F>::Arguments;
    using Row = detail::Sequence<typename detail::SignatureOf<F>::Result>::Row;
    Schema columns = shape_of<Row>().columns;
    if constexpr (!detail::HasFields<Row>) columns.front().name = "EXPR$0";
    return {.name = std::string{name},
            .kind = UserFunction::Kind::table,
            .parameters = types_of(shape_of<Arguments>().columns),
            .result = Type::array(Type::row(std::move(columns)).not_null()).not_null(),
            .loop = detail::loop_over<Arguments>(
                [function = std::move(function)](ColumnBuilder& out, RowIndex row,
                                                 const Arguments& arguments) mutable {
                  detail::write_rows(out, row, std::apply(function, arguments));
                })};
  } else {
    return {};
  }
}

}  // namespace weir
