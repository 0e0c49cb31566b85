#pragma once

#include <chrono>
#include <concepts>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "weir/column_builder.hpp"
#include "weir/detail/members.hpp"

/// Which SQL type each C++ type stands for, and how its values enter and leave a column.
namespace weir {

/// TIMESTAMP_LTZ(3), and the type of event time.
using Instant = std::chrono::sys_time<std::chrono::milliseconds>;

/// DECIMAL(`Precision`, `Scale`).
template <int Precision, int Scale>
struct Decimal {
  static_assert(0 <= Scale && Scale <= Precision && 1 <= Precision &&
                    Precision <= Type::max_decimal_precision,
                "a decimal has 1 to 38 digits, and no more than those after its point");

  /// The value times ten to the scale: 1.50 is `Decimal<10, 2>{150}`.
  Int128 unscaled = 0;

  friend auto operator<=>(const Decimal&, const Decimal&) = default;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    auto high = static_cast<int64_t>(unscaled >> 64);
    auto low = static_cast<uint64_t>(unscaled);
    archive & high & low;
    if constexpr (Archive::is_loading::value) unscaled = (Int128{high} << 64) | low;
  }
};

/// Names a member, for a struct that has constructors, or whose columns are not named as its members are:
///
///     static constexpr auto columns = std::tuple{weir::Member{"order id", &Order::id}, ...};
template <class Struct, class T>
struct Member {
  constexpr Member(std::string_view column, T Struct::* member) : name{column}, pointer{member} {}

  std::string_view name;
  T Struct::* pointer;
};

/// Has `static Type type()`, which is NOT NULL unless a `T` can be empty; `static void write(ColumnBuilder&,
/// RowIndex, const T&)`; and a `Reader`, made from a column of that type, with `void read(RowIndex, T&)`.
/// Specialise it for a type of your own.
template <class T>
struct Mapping {
  static_assert(sizeof(T) == 0,
                "weir has no SQL type for this C++ type: use numbers, bool, strings, std::chrono types, "
                "weir::Decimal, and optionals, vectors, maps, tuples and plain structs of them");
};

namespace detail {

[[noreturn]] void throw_out_of_range(Int128 value, std::string_view type);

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

template <class T, class Stored>
struct CastMapping : FlatMapping<T, Stored> {
  static Stored store(T value) { return static_cast<Stored>(value); }
  static T load(Stored value) { return static_cast<T>(value); }
};

template <class T>
concept Map = requires(T map) { map.try_emplace(typename T::key_type{}, typename T::mapped_type{}); };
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

template <class T>
struct TextMapping {
  static Type type() { return Type::string().not_null(); }
  static void write(ColumnBuilder& column, RowIndex row, std::string_view text) {
    column.set_text(row, text);
  }

  class Reader {
  public:
    explicit Reader(const Column& column) : texts_{column.view<StringRef>()} {}
    void read(RowIndex row, T& text) const { text = texts_[row].view(); }

  private:
    ColumnView<StringRef> texts_;
  };
};

}  // namespace detail

template <>
struct Mapping<bool> : detail::CastMapping<bool, bool> {
  static Type type() { return Type::boolean().not_null(); }
};

template <std::floating_point T>
struct Mapping<T> : detail::CastMapping<T, double> {
  static Type type() { return (std::same_as<T, float> ? Type::float32() : Type::float64()).not_null(); }
};

/// The narrowest integer type that holds every value, or else BIGINT.
template <std::integral T>
struct Mapping<T> : detail::FlatMapping<T, int64_t> {
  static Type type() {
    constexpr int bits = std::numeric_limits<T>::digits;
    if (bits < 16) return (bits < 8 ? Type::tinyint() : Type::smallint()).not_null();
    return (bits < 32 ? Type::integer() : Type::bigint()).not_null();
  }
  static int64_t store(T value) {
    if (!std::in_range<int64_t>(value)) detail::throw_out_of_range(value, "BIGINT");
    return static_cast<int64_t>(value);
  }
  static T load(int64_t value) {
    if (std::is_unsigned_v<T> && !std::in_range<T>(value))
      detail::throw_out_of_range(value, "an unsigned integer");
    return static_cast<T>(value);
  }
};

template <class T>
  requires std::is_enum_v<T>
struct Mapping<T> : detail::FlatMapping<T, int64_t> {
  using Number = std::underlying_type_t<T>;

  static Type type() { return Mapping<Number>::type(); }
  static int64_t store(T value) { return Mapping<Number>::store(static_cast<Number>(value)); }
  static T load(int64_t value) { return static_cast<T>(Mapping<Number>::load(value)); }
};

template <int Precision, int Scale>
struct Mapping<Decimal<Precision, Scale>> : detail::FlatMapping<Decimal<Precision, Scale>, Int128> {
  static constexpr Int128 bound = [] {
    Int128 power = 1;
    for (int digit = 0; digit < Precision; ++digit) power *= 10;
    return power;
  }();

  static Type type() { return Type::decimal(Precision, Scale).not_null(); }
  static Int128 store(Decimal<Precision, Scale> value) {
    if (value.unscaled >= bound || value.unscaled <= -bound)
      detail::throw_out_of_range(value.unscaled, "the digits of " + type().with_nullable(true).to_string());
    return value.unscaled;
  }
  static Decimal<Precision, Scale> load(Int128 unscaled) { return {unscaled}; }
};

template <>
struct Mapping<std::string> : detail::TextMapping<std::string> {};
/// A view that is read is valid until the call that was given it returns.
template <>
struct Mapping<std::string_view> : detail::TextMapping<std::string_view> {};
/// Can only be written.
template <>
struct Mapping<const char*> : detail::TextMapping<std::string_view> {};

template <>
struct Mapping<std::vector<std::byte>> : detail::FlatMapping<std::vector<std::byte>, StringRef> {
  static Type type() { return Type::bytes().not_null(); }
  static void write(ColumnBuilder& column, RowIndex row, const std::vector<std::byte>& bytes) {
    column.set_text(row, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  }
  static std::vector<std::byte> load(const StringRef& stored) {
    const auto bytes = std::as_bytes(std::span{stored.view()});
    return {bytes.begin(), bytes.end()};
  }
};

/// `sys_time` is TIMESTAMP_LTZ and `local_time` is TIMESTAMP, with the precision of their unit.
template <class Clock, class Unit>
  requires(std::same_as<Clock, std::chrono::system_clock> || std::same_as<Clock, std::chrono::local_t>) &&
          (!std::same_as<Unit, std::chrono::days>)
struct Mapping<std::chrono::time_point<Clock, Unit>>
    : detail::FlatMapping<std::chrono::time_point<Clock, Unit>, Timestamp> {
  static Type type() {
    constexpr auto per_second = Unit::period::den;
    constexpr int precision = per_second == 1 ? 0 : per_second <= 1'000 ? 3 : per_second <= 1'000'000 ? 6 : 9;
    constexpr bool is_local = std::same_as<Clock, std::chrono::local_t>;
    return (is_local ? Type::timestamp(precision) : Type::timestamp_ltz(precision)).not_null();
  }
  static Timestamp store(std::chrono::time_point<Clock, Unit> time) {
    const auto millis = std::chrono::floor<std::chrono::milliseconds>(time.time_since_epoch());
    return {millis.count(), std::chrono::nanoseconds{time.time_since_epoch() - millis}.count()};
  }
  static std::chrono::time_point<Clock, Unit> load(Timestamp time) {
    // Only nanoseconds run out within the years of SQL.
    constexpr auto most =
        std::chrono::floor<std::chrono::milliseconds>(std::chrono::nanoseconds::max()).count();
    if (Unit::period::den > 1'000'000 && (time.millis >= most || time.millis <= -most))
      detail::throw_out_of_range(time.millis, "the milliseconds that a time point in nanoseconds can count");
    return std::chrono::time_point<Clock, Unit>{
        std::chrono::floor<Unit>(std::chrono::milliseconds{time.millis}) +
        std::chrono::floor<Unit>(std::chrono::nanoseconds{time.nanos})};
  }
};

template <class Clock>
struct Mapping<std::chrono::time_point<Clock, std::chrono::days>>
    : detail::FlatMapping<std::chrono::time_point<Clock, std::chrono::days>, int64_t> {
  using Day = std::chrono::time_point<Clock, std::chrono::days>;

  static Type type() { return Type::date().not_null(); }
  static int64_t store(Day day) { return day.time_since_epoch().count(); }
  static Day load(int64_t days) { return Day{std::chrono::days{days}}; }
};

/// An interval of days to seconds.
template <>
struct Mapping<std::chrono::milliseconds> : detail::FlatMapping<std::chrono::milliseconds, int64_t> {
  static Type type() { return Type::interval_millis().not_null(); }
  static int64_t store(std::chrono::milliseconds interval) { return interval.count(); }
  static std::chrono::milliseconds load(int64_t millis) { return std::chrono::milliseconds{millis}; }
};

/// TIME(3).
template <>
struct Mapping<std::chrono::hh_mm_ss<std::chrono::milliseconds>>
    : detail::FlatMapping<std::chrono::hh_mm_ss<std::chrono::milliseconds>, int64_t> {
  using TimeOfDay = std::chrono::hh_mm_ss<std::chrono::milliseconds>;

  static Type type() { return Type::time(3).not_null(); }
  static int64_t store(const TimeOfDay& time) {
    if (time.is_negative() || time.hours() >= std::chrono::days{1})
      detail::throw_out_of_range(time.to_duration().count(), "the milliseconds of a day");
    return time.to_duration().count();
  }
  static TimeOfDay load(int64_t millis) { return TimeOfDay{std::chrono::milliseconds{millis}}; }
};

template <class T>
struct Mapping<std::optional<T>> {
  static Type type() { return Mapping<T>::type().with_nullable(true); }
  static void write(ColumnBuilder& column, RowIndex row, const std::optional<T>& value) {
    value ? Mapping<T>::write(column, row, *value) : column.set_null(row);
  }

  class Reader {
  public:
    explicit Reader(const Column& column) : nulls_{column.nulls()}, values_{column} {}
    void read(RowIndex row, std::optional<T>& value) const {
      nulls_.is_null(row) ? value.reset() : values_.read(row, value ? *value : value.emplace());
    }

  private:
    NullsView nulls_;
    Mapping<T>::Reader values_;
  };
};

template <class T>
struct Mapping<std::vector<T>> {
  static Type type() { return Type::array(Mapping<T>::type()).not_null(); }
  static void write(ColumnBuilder& column, RowIndex row, const std::vector<T>& elements) {
    RowIndex next = column.set_list(row, Mapping<RowIndex>::load(std::ssize(elements))).first;
    for (const T& element : elements) Mapping<T>::write(column.child(0), next++, element);
  }

  class Reader {
  public:
    explicit Reader(const Column& column) : lists_{column.view<ListRef>()}, elements_{column.child(0)} {}
    void read(RowIndex row, std::vector<T>& elements) const {
      elements.clear();
      for (RowIndex position = lists_[row].first; position < lists_[row].end(); ++position) {
        T element{};
        elements_.read(position, element);
        elements.push_back(std::move(element));
      }
    }

  private:
    ColumnView<ListRef> lists_;
    Mapping<T>::Reader elements_;
  };
};

template <detail::Map T>
struct Mapping<T> {
  using Keys = Mapping<typename T::key_type>;
  using Values = Mapping<typename T::mapped_type>;

  static Type type() { return Type::map(Keys::type(), Values::type()).not_null(); }
  static void write(ColumnBuilder& column, RowIndex row, const T& map) {
    RowIndex next = column.set_list(row, Mapping<RowIndex>::load(std::ssize(map))).first;
    for (const auto& [key, value] : map) {
      Keys::write(column.child(0), next, key);
      Values::write(column.child(1), next++, value);
    }
  }

  class Reader {
  public:
    explicit Reader(const Column& column)
        : lists_{column.view<ListRef>()}, keys_{column.child(0)}, values_{column.child(1)} {}
    void read(RowIndex row, T& map) const {
      map.clear();
      for (RowIndex position = lists_[row].first; position < lists_[row].end(); ++position) {
        typename T::key_type key{};
        keys_.read(position, key);
        values_.read(position, map[std::move(key)]);
      }
    }

  private:
    ColumnView<ListRef> lists_;
    Keys::Reader keys_;
    Values::Reader values_;
  };
};

/// A ROW. The fields of a tuple are called `f0`, `f1` and so on.
template <class T>
  requires detail::Struct<T> || detail::Tuple<T>
struct Mapping<T> : detail::RowMapping<T> {};

template <class T>
Type sql_type() {
  return Mapping<std::remove_cvref_t<T>>::type();
}

}  // namespace weir
