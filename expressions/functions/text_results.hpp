#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "core/errors.hpp"
#include "expressions/text/text_buffer.hpp"
#include "weir/column_builder.hpp"
#include "weir/type.hpp"

/// What the functions that give text have in common.
namespace weir {

/// Turns `void append(TextBuffer&, arguments...)` into a function of the arguments that can be lifted.
template <auto Append>
auto building() {
  return []<class... Parameters>(void (*)(TextBuffer&, Parameters...)) {
    return [result = TextBuffer{}](Parameters... arguments) mutable {
      result.clear();
      Append(result, arguments...);
      return result.view();
    };
  }(Append);
}

/// The length of a type that holds a value of each, one after the other.
inline int total_length(const Type& first, const Type& second) {
  return static_cast<int>(std::min<int64_t>(int64_t{first.length()} + second.length(), Type::max_length));
}

/// The type of a part of a value of `type`.
inline Type part_type(const Type& type) { return Type::varchar(std::max(type.length(), 1)); }

/// Fills a column of arrays or maps whose elements are parts of the strings of one input, without copying
/// them.
class SliceLists {
public:
  SliceLists(ColumnBuilder& out, const Column& input) : out_{out}, width_{out.type().fields().size()} {
    for (size_t child = 0; child < width_; ++child) out.child(child).keep_alive(input);
  }
  SliceLists(const SliceLists&) = delete;
  SliceLists& operator=(const SliceLists&) = delete;
  ~SliceLists() { resize(end_); }

  /// An element or a key.
  void add(std::string_view text) {
    if (end_ == out_.child(0).size()) [[unlikely]]
      grow();
    set(0, end_++, text);
  }
  void add_null() {
    add({});
    out_.child(0).set_null(end_ - 1);
  }
  /// Of the key that was added last.
  void set_value(std::optional<std::string_view> text) {
    text ? set(1, end_ - 1, *text) : out_.child(1).set_null(end_ - 1);
  }
  /// Sets `row` to what was added since the last.
  void end_list(RowIndex row) {
    out_.set<ListRef>(row, {first_, end_ - first_});
    first_ = end_;
  }

private:
  void set(size_t child, RowIndex element, std::string_view text) {
    std::construct_at(&out_.child(child).values<StringRef>()[element], text);
  }
  void grow() {
    if (end_ >= no_row / 4) throw input_error("the collections of one batch hold too many elements");
    resize((2 * end_) + out_.size());
  }
  void resize(RowIndex size) {
    for (size_t child = 0; child < width_; ++child) out_.child(child).resize(size);
  }

  ColumnBuilder& out_;
  size_t width_;
  RowIndex first_ = 0;
  RowIndex end_ = 0;
};

}  // namespace weir
