#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace weir {

enum class TypeKind : uint8_t {
  null,  ///< The type of a bare NULL, until its context gives it another.
  boolean,
  tinyint,
  smallint,
  integer,
  bigint,
  decimal,
  float32,
  float64,
  character,
  varchar,
  binary,
  varbinary,
  variant,  ///< Any JSON value, held as its compact text.
  date,
  time,
  timestamp,
  timestamp_ltz,
  interval_months,
  interval_millis,
  array,
  map,
  multiset,
  row,
  opaque,  ///< C++ values that SQL passes along but cannot look into.
};

/// How a column holds its values. Many SQL types share one storage, so that code is written, and
/// compiled, once for all of them. `values.hpp` has the C++ types.
enum class Storage : uint8_t {
  boolean,    ///< `bool`; also the type of NULL.
  int64,      ///< Every integer type; DATE in days, TIME in milliseconds, intervals in their unit.
  float64,    ///< DOUBLE, and FLOAT as a `double` that a `float` can hold exactly.
  decimal,    ///< `Int128`: the value times ten to the scale.
  timestamp,  ///< `Timestamp`, at any precision, with or without a zone.
  string,     ///< `StringRef`: UTF-8 text or bytes.
  list,       ///< `ListRef` into child columns: the elements, or the keys and the values.
  row,        ///< One child column per field.
  opaque,     ///< `const void*`.
};

struct Field;
using Schema = std::vector<Field>;

/// A SQL type. Types are nullable until made `not_null()`.
class Type {
public:
  static constexpr int max_length = std::numeric_limits<int32_t>::max();
  static constexpr int max_decimal_precision = 38;
  static constexpr int max_time_precision = 9;

  Type() = default;
  /// A type that holds no other. `size` is its length or precision, if it has one.
  explicit Type(TypeKind kind, int size = 0, int scale = 0) : kind_{kind}, size_{size}, scale_{scale} {}

  static Type boolean() { return Type{TypeKind::boolean}; }
  static Type tinyint() { return Type{TypeKind::tinyint}; }
  static Type smallint() { return Type{TypeKind::smallint}; }
  static Type integer() { return Type{TypeKind::integer}; }
  static Type bigint() { return Type{TypeKind::bigint}; }
  static Type decimal(int precision, int scale) { return Type{TypeKind::decimal, precision, scale}; }
  static Type float32() { return Type{TypeKind::float32}; }
  static Type float64() { return Type{TypeKind::float64}; }
  static Type character(int length) { return Type{TypeKind::character, length}; }
  static Type varchar(int length) { return Type{TypeKind::varchar, length}; }
  static Type string() { return varchar(max_length); }
  static Type binary(int length) { return Type{TypeKind::binary, length}; }
  static Type varbinary(int length) { return Type{TypeKind::varbinary, length}; }
  static Type bytes() { return varbinary(max_length); }
  static Type variant() { return Type{TypeKind::variant}; }
  static Type date() { return Type{TypeKind::date}; }
  static Type time(int precision = 0) { return Type{TypeKind::time, precision}; }
  static Type timestamp(int precision) { return Type{TypeKind::timestamp, precision}; }
  static Type timestamp_ltz(int precision) { return Type{TypeKind::timestamp_ltz, precision}; }
  static Type interval_months() { return Type{TypeKind::interval_months}; }
  static Type interval_millis() { return Type{TypeKind::interval_millis}; }
  static Type array(Type element);
  static Type map(Type key, Type value);
  /// Held as a map from each element to its count.
  static Type multiset(Type element);
  static Type row(Schema fields);
  /// A row that stands for an object of a named class.
  static Type structured(std::string class_name, Schema fields);

  TypeKind kind() const { return kind_; }
  Storage storage() const;
  bool nullable() const { return nullable_; }
  int length() const { return size_; }
  int precision() const { return size_; }
  int scale() const { return scale_; }

  /// The types inside, one per child column: a row's fields, an array's element, a map's key and value.
  const Schema& fields() const;
  /// Of an array or a multiset.
  const Type& element() const;
  const Type& key() const;
  const Type& value() const;

  /// Empty, but for a structured type.
  std::string_view class_name() const;

  /// The same nested type, with one new type for each of `fields()`.
  Type with_inner_types(const std::vector<Type>& types) const;
  Type with_nullable(bool nullable) const;
  Type not_null() const { return with_nullable(false); }

  bool is(TypeKind kind) const { return kind_ == kind; }
  bool is_integer() const { return among(TypeKind::tinyint, TypeKind::bigint); }
  bool is_exact_numeric() const { return among(TypeKind::tinyint, TypeKind::decimal); }
  bool is_floating() const { return among(TypeKind::float32, TypeKind::float64); }
  bool is_numeric() const { return among(TypeKind::tinyint, TypeKind::float64); }
  bool is_text() const { return among(TypeKind::character, TypeKind::varchar); }
  bool is_binary() const { return among(TypeKind::binary, TypeKind::varbinary); }
  bool is_timestamp() const { return among(TypeKind::timestamp, TypeKind::timestamp_ltz); }
  bool is_datetime() const { return among(TypeKind::date, TypeKind::timestamp_ltz); }
  bool is_interval() const { return among(TypeKind::interval_months, TypeKind::interval_millis); }
  bool is_nested() const { return among(TypeKind::array, TypeKind::row); }

  /// In full, there are no abbreviations such as STRING.
  enum class Spelling : uint8_t { brief, full };
  /// As DESCRIBE and TYPEOF spell it: `DECIMAL(10, 2) NOT NULL`.
  std::string to_string(Spelling spelling = Spelling::brief) const;

  friend bool operator==(const Type& left, const Type& right);

private:
  struct Inner;

  Type(TypeKind kind, Schema fields);
  bool among(TypeKind first, TypeKind last) const { return first <= kind_ && kind_ <= last; }

  TypeKind kind_ = TypeKind::null;
  bool nullable_ = true;
  int size_ = 0;
  int scale_ = 0;
  std::shared_ptr<const Inner> inner_;
};

struct Field {
  std::string name;
  Type type;

  friend bool operator==(const Field&, const Field&) = default;
};

/// The types of a schema's fields.
std::vector<Type> types_of(const Schema& schema);

}  // namespace weir
