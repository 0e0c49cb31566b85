#include <algorithm>
#include <cstdint>
#include <utility>

#include "core/ascii.hpp"
#include "expressions/functions/families.hpp"
#include "expressions/functions/text_results.hpp"
#include "expressions/prepared.hpp"
#include "expressions/text/case_mapping.hpp"
#include "expressions/text/characters.hpp"
#include "expressions/text/java_format.hpp"
#include "expressions/text/text_buffer.hpp"

namespace weir {
namespace {

using Text = std::string_view;

/// Joins its inputs, leaving out those that are NULL. With `separated`, the first stands between the others.
struct Join {
  bool separated = false;
  TextBuffer result;

  void operator()(std::span<const Column> inputs, const Selection& rows, ColumnBuilder& out) {
    std::vector<ColumnView<StringRef>> parts;
    for (const Column& input : inputs.subspan(separated ? 1 : 0)) parts.push_back(input.view<StringRef>());
    const ColumnView<StringRef> separators = inputs.front().view<StringRef>();
    for (const RowIndex row : rows) {
      result.clear();
      Text separator;
      for (const ColumnView<StringRef>& part : parts) {
        if (part.is_null(row)) continue;
        result.append(separator);
        result.append_from_column(part[row].view());
        if (separated) separator = separators[row].view();
      }
      out.set_text(row, result.view());
    }
  }
};

ExprPtr resolve_concatenation(CallSite& call) {
  const bool is_fixed = call.type(0).is(TypeKind::character) && call.type(1).is(TypeKind::character);
  const int length = total_length(call.type(0), call.type(1));
  return call.compute(is_fixed ? Type::character(length) : Type::varchar(length), {.loop = Join{}});
}

ExprPtr resolve_concat_ws(CallSite& call) {
  return call.nullable(call.any_nullable())
      .compute(Type::string(), {.loop = Join{.separated = true}, .sees_null = ~1U});
}

void append_capitalized(TextBuffer& out, Text text) {
  char* result = out.extend(text.size());
  bool in_word = false;
  for (const char c : text) {
    *result++ = in_word ? ascii::to_lower(c) : ascii::to_upper(c);
    in_word = ascii::is_letter(c) || ascii::is_digit(c);
  }
}

template <void (*Append)(TextBuffer&, Text)>
ExprPtr resolve_case_mapping(CallSite& call) {
  return call.lift(call.type(0), building<Append>());
}

void append_reversed(TextBuffer& out, Text text) {
  if (utf8::is_ascii(text)) {
    std::ranges::reverse_copy(text, out.extend(text.size()));
    return;
  }
  for (; !text.empty(); text.remove_suffix(back_character(text).size())) out.append(back_character(text));
}

void append_repeated(TextBuffer& out, Text text, int64_t times) {
  out.repeat(text, std::max<int64_t>(times, 0));
}

enum class Side : uint8_t { left, right };

template <Side PaddedSide>
struct Pad {
  TextBuffer result;

  std::optional<Text> operator()(Text text, int64_t width, Text filler) {
    if (width < 0 || filler.empty()) return std::nullopt;
    const size_t length = utf16::length(text);
    if (std::cmp_greater_equal(length, width)) return utf16::prefix(text, width);
    const size_t missing = width - length;
    const size_t filler_length = std::max<size_t>(utf16::length(filler), 1);
    result.clear();
    if (PaddedSide == Side::right) result.append(text);
    result.repeat(filler, missing / filler_length);
    result.append(utf16::prefix(filler, missing % filler_length));
    if (PaddedSide == Side::left) result.append(text);
    return result.view();
  }
};

struct Printf {
  Prepared<JavaFormat> format;
  TextBuffer result;

  void operator()(std::span<const Column> inputs, const Selection& rows, ColumnBuilder& out) {
    for (const RowIndex row : rows) {
      result.clear();
      if (format.get(inputs[0].at<StringRef>(row).view()).append(result, inputs.subspan(1), row)) {
        out.set_text(row, result.view());
      } else {
        out.set_null(row);
      }
    }
  }
};

ExprPtr resolve_printf(CallSite& call) {
  for (size_t i = 1; i < call.size(); ++i) {
    if (!call.type(i).is_numeric() && !call.type(i).is(TypeKind::boolean)) call.cast(i, Type::string());
  }
  return call.compute(Type::string(), {.loop = Printf{}, .sees_null = ~1U, .gives_null = true});
}

void pick_element(std::span<const Column> inputs, const Selection& rows, ColumnBuilder& out) {
  for (const RowIndex row : rows) {
    const int64_t index = inputs[0].at<int64_t>(row);
    if (index < 1 || index >= std::ssize(inputs) || inputs[index].is_null(row)) {
      out.set_null(row);
    } else {
      out.set<StringRef>(row, inputs[index].at<StringRef>(row));
    }
  }
}

ExprPtr resolve_elt(CallSite& call) {
  int length = 1;
  for (size_t i = 1; i < call.size(); ++i) length = std::max(length, call.type(i).length());
  return call.compute(call.type(1).is_text() ? Type::varchar(length) : Type::varbinary(length),
                      {.loop = pick_element, .sees_null = ~1U, .gives_null = true, .shares_text = true});
}

}  // namespace

void add_string_functions(FunctionRegistry& registry) {
  using param::integer, param::repeated, param::text;
  registry.begin_family("Strings");

  registry.add({"||", "a || b", "`a` followed by `b`."}).overload({text, text}, resolve_concatenation);
  registry.add({"CONCAT", "CONCAT(s, ...)", "The strings in a row; NULL if any is NULL."})
      .overload({text, repeated(text)}, Type::string(), {.loop = Join{}});
  registry
      .add({"CONCAT_WS", "CONCAT_WS(separator, s, ...)",
            "The strings that are not NULL, with `separator` between them."})
      .overload({text, repeated(text)}, resolve_concat_ws);
  registry.add({"CHAR_LENGTH", "CHAR_LENGTH(s)", "The number of characters.", {"CHARACTER_LENGTH"}})
      .lifted([](Text s) { return static_cast<int32_t>(utf8::length(s)); });
  registry.add({"UPPER", "UPPER(s)", "`s` in upper case."})
      .overload({text}, resolve_case_mapping<append_upper>);
  registry.add({"LOWER", "LOWER(s)", "`s` in lower case."})
      .overload({text}, resolve_case_mapping<append_lower>);
  registry
      .add({"INITCAP", "INITCAP(s)",
            "Each run of ASCII letters and digits with only its first in upper case."})
      .overload({text}, resolve_case_mapping<append_capitalized>);
  registry.add({"REVERSE", "REVERSE(s)", "The characters from last to first."})
      .nullable()
      .lifted(building<append_reversed>());
  registry.add({"REPEAT", "REPEAT(s, n)", "`s`, `n` times."}).fallible().lifted(building<append_repeated>());
  registry.add({"LPAD", "LPAD(s, width, filler)", "`s` filled on the left, or cut, to `width`."})
      .fallible()
      .lifted(Pad<Side::left>{});
  registry.add({"RPAD", "RPAD(s, width, filler)", "`s` filled on the right, or cut, to `width`."})
      .fallible()
      .lifted(Pad<Side::right>{});
  registry
      .add({"PRINTF", "PRINTF(format, x, ...)",
            "The values in a format of `java.util.Formatter`; NULL if it does not suit them."})
      .fallible()
      .overload({text, repeated(param::any)}, resolve_printf);
  registry.add({"ELT", "ELT(n, s, ...)", "The `n`th of the strings, counting from 1."})
      .overload({integer, text, repeated(text)}, resolve_elt)
      .overload({integer, param::binary, repeated(param::binary)}, resolve_elt);
}

}  // namespace weir
