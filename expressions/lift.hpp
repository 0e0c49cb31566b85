#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include "expressions/column_function.hpp"

namespace weir {

/// A text result that lies within an argument, and so needs no copy.
struct Slice {
  std::string_view text;
};

namespace lifting {

template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;

template <class T>
struct Plain : std::type_identity<T> {};
template <class T>
struct Plain<std::optional<T>> : std::type_identity<T> {};
/// `T` without its `std::optional`.
template <class T>
using Value = Plain<T>::type;

template <class Result, class... Parameters>
struct Signature {};

// Declared only, to take a callable's type apart.
template <class Result, class... Parameters>
Signature<std::decay_t<Result>, std::decay_t<Parameters>...> signature_of(Result (*)(Parameters...));
template <class Class, class Result, class... Parameters>
Signature<std::decay_t<Result>, std::decay_t<Parameters>...> signature_of(Result (Class::*)(Parameters...));
template <class Class, class Result, class... Parameters>
Signature<std::decay_t<Result>, std::decay_t<Parameters>...> signature_of(Result (Class::*)(Parameters...)
                                                                              const);
template <class Function>
auto signature_of(const Function&) -> decltype(signature_of(&Function::operator()));

template <class Function>
using SignatureOf = decltype(signature_of(std::declval<Function>()));

template <class T>
using ViewOf =
    ColumnView<std::conditional_t<std::is_same_v<Value<T>, std::string_view>, StringRef, Value<T>>>;

template <class T>
ViewOf<T> view_of(const Column& column) {
  return column.view<std::conditional_t<std::is_same_v<Value<T>, std::string_view>, StringRef, Value<T>>>();
}

template <class T>
T read(const ViewOf<T>& view, RowIndex row) {
  if constexpr (is_optional<T>) {
    return view.is_null(row) ? T{} : T{read<Value<T>>(view, row)};
  } else if constexpr (std::is_same_v<T, std::string_view>) {
    return view[row].view();
  } else {
    return view[row];
  }
}

/// Stores results of the C++ type `T`.
template <class T>
class Writer {
public:
  explicit Writer(ColumnBuilder& out) : out_{&out}, values_{out.values<Stored>()} {}

  void write(RowIndex row, const std::optional<T>& value) const {
    if (value) return write(row, *value);
    out_->set_null(row);
  }
  void write(RowIndex row, const T& value) const {
    if constexpr (std::is_same_v<T, Slice>) {
      // In place: a copy would wait for the small stores that make it.
      std::construct_at(&values_[row], value.text);
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      out_->set_text(row, value);
    } else {
      values_[row] = value;
    }
  }

private:
  using Stored = std::conditional_t<std::is_same_v<T, Slice>, StringRef,
                                    std::conditional_t<std::is_same_v<T, int32_t>, int64_t, T>>;

  ColumnBuilder* out_;
  Stored* values_;
};

template <class Function, class Result, class... Parameters>
struct Loop {
  Function function;

  void operator()(std::span<const Column> inputs, const Selection& rows, ColumnBuilder& out) {
    [&]<size_t... Index>(std::index_sequence<Index...>) {
      this->run(rows, Writer<Value<Result>>{out}, view_of<Parameters>(inputs[Index])...);
    }(std::index_sequence_for<Parameters...>{});
  }

  void run(const Selection& rows, Writer<Value<Result>> out, ViewOf<Parameters>... views) {
    for (const RowIndex row : rows) out.write(row, function(read<Parameters>(views, row)...));
  }
};

template <class Function, class... Parameters>
struct Filter {
  Function function;

  Selection operator()(std::span<const Column> inputs, const Selection& rows, bool wanted) {
    return [&]<size_t... Index>(std::index_sequence<Index...>) {
      return this->run(rows, wanted, view_of<Parameters>(inputs[Index])...);
    }(std::index_sequence_for<Parameters...>{});
  }

  Selection run(const Selection& rows, bool wanted, ViewOf<Parameters>... views) {
    return rows.filter(
        [=, this](RowIndex row) { return function(read<Parameters>(views, row)...) == wanted; });
  }
};

template <class Function, class Result, class... Parameters>
ColumnFunction lift(Function function, Signature<Result, Parameters...>) {
  uint32_t sees_null = 0;
  [[maybe_unused]] uint32_t position = 0;
  ((sees_null |= uint32_t{is_optional<Parameters>} << position++), ...);
  ColumnFunction::Filter filter;
  if constexpr (std::is_same_v<Result, bool>) filter = Filter<Function, Parameters...>{function};
  return {.loop = Loop<Function, Result, Parameters...>{std::move(function)},
          .sees_null = sees_null,
          .gives_null = is_optional<Result>,
          .shares_text = std::is_same_v<Value<Result>, Slice>,
          .filter = std::move(filter)};
}

}  // namespace lifting

/// Turns a function of single values into one of columns.
///
/// Parameters are `bool`, `int64_t`, `double`, `Int128`, `Timestamp` or `std::string_view`, as the
/// arguments' storage has it. A result may also be `int32_t`, `std::string` or `Slice`. A returned
/// `std::string_view` is copied at once, so it may point into a scratch member of the function. NULL in
/// gives NULL out, except for a `std::optional` parameter; a `std::optional` result may be NULL.
///
/// A function that fails throws an `Error` that names the value; the evaluator adds the expression.
template <class Function>
ColumnFunction lift(Function function) {
  return lifting::lift(std::move(function), lifting::SignatureOf<Function>{});
}

}  // namespace weir
