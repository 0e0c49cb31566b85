#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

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

/// Sets consecutive rows, such as the elements of a list, to copies of `texts`.
inline void set_texts(ColumnBuilder& out, RowIndex row,
                      std::span<const std::optional<std::string_view>> texts) {
  for (const std::optional<std::string_view>& text : texts) {
    if (text) {
      out.set_text(row++, *text);
    } else {
      out.set_null(row++);
    }
  }
}

inline void set_text_array(ColumnBuilder& out, RowIndex row,
                           std::span<const std::optional<std::string_view>> texts) {
  set_texts(out.child(0), out.set_list(row, static_cast<RowIndex>(texts.size())).first, texts);
}

}  // namespace weir
