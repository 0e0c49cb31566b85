#pragma once

#include <string_view>
#include <type_traits>

#include "weir/column_builder.hpp"

/// What every mapping has. Include `weir/mapping.hpp`, which brings the mappings too.
namespace weir {

/// Has `static Type type()`, which is NOT NULL unless a `T` can be empty; `static void write(ColumnBuilder&,
/// RowIndex, const T&)`; and a `Reader`, made from a column of that type, with `void read(RowIndex, T&)`.
/// Specialise it for a type of your own.
template <class T>
struct Mapping {
  static_assert(sizeof(T) == 0,
                "weir has no SQL type for this C++ type: use numbers, bool, strings, std::chrono types, "
                "weir::Decimal, and optionals, vectors, maps, tuples and plain structs of them");
};

template <class T>
Type sql_type() {
  return Mapping<std::remove_cvref_t<T>>::type();
}

namespace detail {

[[noreturn]] void throw_out_of_range(Int128 value, std::string_view type);
/// These throw unless SQL can hold the value.
void check_utf8(std::string_view text);
void check_days_since_1970(int64_t days);

/// For a type that is one `Stored` in its column, and whose mapping has `store` and `load`.
template <class T, class Stored>
struct FlatMapping {
  static void write(ColumnBuilder& column, RowIndex row, const T& value) {
    column.set<Stored>(row, Mapping<T>::store(value));
  }

  class Reader {
  public:
    explicit Reader(const Column& column) : values_{column.view<Stored>()} {}
    void read(RowIndex row, T& value) const { value = Mapping<T>::load(values_[row]); }

  private:
    ColumnView<Stored> values_;
  };
};

}  // namespace detail

}  // namespace weir
