#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "state/row_codec.hpp"
#include "state/sort_key.hpp"

/// The forms in which aggregate functions take their values. `read` prepares a batch's arguments, and its
/// result gives the value for a step and that step's row.
namespace weir {

struct NoInput {
  struct Reader {
    std::nullptr_t operator()(size_t /*step*/, RowIndex /*row*/) const { return nullptr; }
  };
  static Reader read(std::span<const Column> /*arguments*/, const Selection& /*rows*/) { return {}; }
};

/// The first argument, as the C++ type of its storage.
template <class T>
struct ScalarInput {
  struct Reader {
    ColumnView<T> values;
    const T& operator()(size_t /*step*/, RowIndex row) const { return values[row]; }
  };
  static Reader read(std::span<const Column> arguments, const Selection& /*rows*/) {
    return {arguments[0].view<T>()};
  }
};

/// The first argument, of any type, as a packed value.
class PackedInput {
public:
  struct Reader {
    const PackedRows* values;
    std::string_view operator()(size_t step, RowIndex /*row*/) const { return (*values)[step]; }
  };
  Reader read(std::span<const Column> arguments, const Selection& rows) {
    return {&packer_.pack(arguments.first(1), rows)};
  }

private:
  RowPacker packer_;
};

/// A value with the bytes that it is ordered by.
struct KeyedValue {
  std::string_view key;
  std::string_view value;
  int64_t copies = 1;
};

/// The first argument, of any type, as a sort key and a packed value.
class OrderedInput {
public:
  OrderedInput() : OrderedInput{false} {}
  explicit OrderedInput(bool descending) : keys_{{SortColumn{0, descending}}} {}

  struct Reader {
    const PackedRows* keys;
    const PackedRows* values;
    KeyedValue operator()(size_t step, RowIndex /*row*/) const { return {(*keys)[step], (*values)[step]}; }
  };
  Reader read(std::span<const Column> arguments, const Selection& rows) {
    return {&keys_.pack(arguments, rows), &values_.pack(arguments.first(1), rows)};
  }

private:
  SortKeyPacker keys_;
  RowPacker values_;
};

/// The text of a JSON value, which a NULL has too.
inline std::string_view json_text_at(const ColumnView<StringRef>& values, RowIndex row) {
  return values.is_null(row) ? std::string_view{"null"} : values[row].view();
}

}  // namespace weir
