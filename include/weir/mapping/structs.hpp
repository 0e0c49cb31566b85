#pragma once

#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "weir/detail/members.hpp"
#include "weir/mapping/protocol.hpp"

/// Structs and tuples.
namespace weir {

/// Names a member, for a struct that has constructors, or whose columns are not named as its members are:
///
///     static constexpr auto columns = std::tuple{weir::Member{"order id", &Order::id}, ...};
template <class Struct, class T>
struct Member {
  constexpr Member(std::string_view column, T Struct::* member) : name{column}, pointer{member} {}

  std::string_view name;
  T Struct::* pointer;
};

namespace detail {

template <class T>
concept Tuple = requires { sizeof(std::tuple_size<T>); };
template <class T>
concept ListsColumns =
    Tuple<std::remove_const_t<decltype(T::columns)>> && !std::is_member_pointer_v<decltype(&T::columns)>;
template <class T>
concept Struct = ListsColumns<T> || (std::is_class_v<T> && std::is_aggregate_v<T> && !Tuple<T>);

/// A tuple of references to the fields of a struct or a tuple.
template <class T>
constexpr auto tie_fields(T& row) {
  if constexpr (ListsColumns<std::remove_const_t<T>>) {
    return std::apply([&](const auto&... members) { return std::tie(row.*members.pointer...); }, T::columns);
  } else if constexpr (Tuple<std::remove_const_t<T>>) {
    return std::apply([](auto&... fields) { return std::tie(fields...); }, row);
  } else {
    return tie_members(row);
  }
}

template <class T, size_t Index>
std::string field_name() {
  if constexpr (ListsColumns<T>) {
    return std::string{std::get<Index>(T::columns).name};
  } else if constexpr (Tuple<T>) {
    return "f" + std::to_string(Index);
  } else {
    return std::string{member_name<T, Index>()};
  }
}

template <class T>
using TiedFields = decltype(tie_fields(std::declval<T&>()));

template <class T, class Indexes = std::make_index_sequence<std::tuple_size_v<TiedFields<T>>>>
struct RowMapping;

template <class T, size_t... Index>
struct RowMapping<T, std::index_sequence<Index...>> {
  template <size_t I>
  using FieldMapping = Mapping<std::remove_cvref_t<std::tuple_element_t<I, TiedFields<T>>>>;

  static Type type() {
    return Type::row({Field{field_name<T, Index>(), FieldMapping<Index>::type()}...}).not_null();
  }

  static void write(ColumnBuilder& column, RowIndex row, const T& value) {
    const auto fields = tie_fields(value);
    (FieldMapping<Index>::write(column.child(Index), row, std::get<Index>(fields)), ...);
  }

  class Reader {
  public:
    explicit Reader([[maybe_unused]] std::span<const Column> fields) : fields_{fields[Index]...} {}
    explicit Reader(const Column& column) : Reader{column.children()} {}

    void read([[maybe_unused]] RowIndex row, T& value) const {
      [[maybe_unused]] const auto fields = tie_fields(value);
      (std::get<Index>(fields_).read(row, std::get<Index>(fields)), ...);
    }

  private:
    std::tuple<typename FieldMapping<Index>::Reader...> fields_;
  };
};

}  // namespace detail

/// A ROW. The fields of a tuple are called `f0`, `f1` and so on.
template <class T>
  requires detail::Struct<T> || detail::Tuple<T>
struct Mapping<T> : detail::RowMapping<T> {};

}  // namespace weir
