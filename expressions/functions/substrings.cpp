#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

#include "expressions/functions/families.hpp"
#include "expressions/functions/text_results.hpp"
#include "expressions/text/characters.hpp"
#include "expressions/text/occurrences.hpp"

namespace weir {
namespace {

using Text = std::string_view;

/// A negative `start` counts from the end, and 0 is 1.
std::optional<Slice> substring(Text text, int64_t start, int64_t length) {
  if (length < 0) return std::nullopt;
  if (start < 0) {
    start += static_cast<int64_t>(utf8::length(text)) + 1;
    if (start < 1) return Slice{};
  }
  return Slice{utf8::prefix(skip_characters(text, std::max<int64_t>(start, 1) - 1), length)};
}

ExprPtr resolve_substring(CallSite& call) {
  call.default_integer(2, Type::max_length);
  return call.lift(part_type(call.type(0)),
                   [](Text text, int64_t start, int64_t length) { return substring(text, start, length); });
}

template <Text (*Take)(Text, size_t)>
ExprPtr resolve_end(CallSite& call) {
  return call.nullable().lift(part_type(call.type(0)), [](Text text, int64_t count) {
    return Slice{Take(text, std::max<int64_t>(count, 0))};
  });
}

struct Trim {
  bool front = true;
  bool back = true;

  Slice operator()(Text text, Text characters) const {
    const auto is_trimmed = [&](Text character) {
      if (characters.size() == 1) return character.size() == 1 && character.front() == characters.front();
      return find_text(characters, character) != not_found;
    };
    while (front && !text.empty() && is_trimmed(front_character(text)))
      text.remove_prefix(front_character(text).size());
    while (back && !text.empty() && is_trimmed(back_character(text)))
      text.remove_suffix(back_character(text).size());
    return {text};
  }
};

ExprPtr resolve_trim(CallSite& call) {
  const std::string side = call.keyword(0);
  return call.lift(part_type(call.type(2)), Trim{.front = side != "TRAILING", .back = side != "LEADING"},
                   {2, 1});
}

Resolver trimming(Trim trim) {
  return [trim](CallSite& call) {
    call.default_text(1, " ");
    return call.lift(trim.front && trim.back ? Type::string() : part_type(call.type(0)), trim);
  };
}

int32_t position_at(Text text, size_t offset) {
  return offset == not_found ? 0 : static_cast<int32_t>(utf8::length(text.substr(0, offset))) + 1;
}

int32_t locate(Text needle, Text text, int64_t from) {
  if (needle.empty()) return 1;
  return position_at(text,
                     find_text(text, needle, utf8::prefix(text, std::max<int64_t>(from, 1) - 1).size()));
}

ExprPtr resolve_locate(CallSite& call) {
  call.default_integer(2, 1);
  return call.lift(Type::integer(), locate);
}

/// A negative `from` searches backward, for an occurrence that ends by that character from the end.
int32_t find_occurrence(Text text, Text needle, int64_t from, int64_t occurrence) {
  if (from == 0 || occurrence < 1) return 0;
  if (needle.empty()) return 1;
  if (from > 0) {
    size_t found = find_text(text, needle, utf8::prefix(text, from - 1).size());
    while (found != not_found && --occurrence > 0) found = find_text(text, needle, found + 1);
    return position_at(text, found);
  }
  text.remove_suffix(last_characters(text, -(from + 1)).size());
  size_t found = text.rfind(needle);
  while (found != not_found && --occurrence > 0)
    found = found == 0 ? not_found : text.rfind(needle, found - 1);
  return position_at(text, found);
}

ExprPtr resolve_instr(CallSite& call) {
  call.default_integer(2, 1);
  call.default_integer(3, 1);
  return call.lift(Type::integer(), find_occurrence);
}

/// `next` gives the places of the separators.
template <class Next>
std::optional<Slice> nth_part(Text text, size_t separator_size, int64_t index, Next next) {
  size_t start = 0;
  for (; index > 0; --index) {
    const size_t found = next(start);
    if (found == not_found) return std::nullopt;
    start = found + separator_size;
  }
  return Slice{text.substr(start, next(start) - start)};
}

/// An empty separator stands for any one white space.
std::optional<Slice> split_index_anywhere(Text text, Text separator, int64_t index) {
  if (index < 0 || text.empty()) return std::nullopt;
  if (separator.empty()) {
    return nth_part(text, 1, index, [&](size_t start) { return text.find_first_of(" \t\n\v\f\r", start); });
  }
  Occurrences occurrences{text, separator};
  return nth_part(text, separator.size(), index, [&](size_t /*start*/) { return occurrences.next(); });
}

/// Mostly the separator is a byte, and the part ends within the first block.
[[gnu::always_inline]] inline std::optional<Slice> split_index(Text text, Text separator, int64_t index) {
  if (separator.size() == 1 && index >= 0 && std::cmp_less(index, text_block_size)) {
    uint64_t ends = places_of(separator.front(), text);
    uint64_t starts = (ends << 1U) | 1U;
    for (int64_t skipped = 0; skipped < index; ++skipped) {
      starts &= starts - 1;
      ends &= ends - 1;
    }
    if (ends != 0) return Slice{{&text[std::countr_zero(starts)], &text[std::countr_zero(ends)]}};
  }
  return split_index_anywhere(text, separator, index);
}

std::optional<Slice> split_index_by_code(Text text, int64_t code, int64_t index) {
  if (code < 1 || code > 255) return std::nullopt;
  std::string separator;
  utf8::append(separator, static_cast<char32_t>(code));
  return split_index(text, separator, index);
}

void add_parts(SliceLists& parts, Text text, Text separator) {
  if (text.empty() || separator.empty())
    return for_each_character(text, [&](Text character) { parts.add(character); });
  Occurrences occurrences{text, separator};
  size_t start = 0;
  for (size_t end = 0; (end = occurrences.next()) != not_found; start = end + separator.size())
    parts.add(text.substr(start, end - start));
  parts.add(text.substr(start));
}

void split(std::span<const Column> inputs, const Selection& rows, ColumnBuilder& out) {
  SliceLists parts{out, inputs[0]};
  for (const RowIndex row : rows) {
    add_parts(parts, inputs[0].at<StringRef>(row).view(), inputs[1].at<StringRef>(row).view());
    parts.end_list(row);
  }
}

}  // namespace

void add_substring_functions(FunctionRegistry& registry) {
  using param::binary, param::integer, param::optional, param::text;
  registry.begin_family("Parts of strings");

  registry
      .add({"SUBSTRING",
            "SUBSTRING(s FROM start [FOR n])",
            "`n` characters, or all, from position `start`, which counts from 1, or back from -1.",
            {"SUBSTR"}})
      .overload({text, integer, optional(integer)}, resolve_substring);
  registry.add({"LEFT", "LEFT(s, n)", "The first `n` characters."})
      .overload({text, integer}, resolve_end<utf8::prefix>);
  registry.add({"RIGHT", "RIGHT(s, n)", "The last `n` characters."})
      .overload({text, integer}, resolve_end<last_characters>);
  registry
      .add({"TRIM", "TRIM([BOTH | LEADING | TRAILING] [characters] FROM s)",
            "`s` without spaces, or any of `characters`, at its ends."})
      .overload({text, text, text}, resolve_trim);
  registry
      .add({"LTRIM", "LTRIM(s[, characters])", "`s` without spaces, or any of `characters`, at its start."})
      .overload({text, optional(text)}, trimming({.back = false}));
  registry.add({"RTRIM", "RTRIM(s[, characters])", "`s` without spaces, or any of `characters`, at its end."})
      .overload({text, optional(text)}, trimming({.front = false}));
  registry
      .add({"BTRIM", "BTRIM(s[, characters])", "`s` without spaces, or any of `characters`, at both ends."})
      .overload({text, optional(text)}, trimming({}));
  registry
      .add({"SPLIT", "SPLIT(s, separator)",
            "The array of the parts between separators, or of the characters if it is ''."})
      .overload({text, text}, Type::array(Type::string()), {.loop = split});
  registry
      .add({"SPLIT_INDEX", "SPLIT_INDEX(s, separator, n)",
            "The `n`th part between separators, counting from 0."})
      .lifted([](Text s, Text separator, int64_t index) { return split_index(s, separator, index); })
      .lifted(split_index_by_code);
  registry
      .add({"POSITION", "POSITION(part IN s [FROM start])",
            "Where `part` first occurs, counting from 1; 0 if nowhere."})
      .overload({text, text, optional(integer)}, resolve_locate);
  registry.add({"LOCATE", "LOCATE(part, s[, start])", "As POSITION."})
      .overload({text, text, optional(integer)}, resolve_locate);
  registry
      .add({"INSTR", "INSTR(s, part[, start[, n]])",
            "Where `part` occurs for the `n`th time; a negative `start` searches backward."})
      .overload({text, text, optional(integer), optional(integer)}, resolve_instr);

  const auto starts_with = [](Text s, Text part) { return s.starts_with(part); };
  registry.add({"STARTSWITH", "STARTSWITH(s, part)", "Whether text or bytes begin with `part`."})
      .lifted(starts_with)
      .lifted({binary, binary}, Type::boolean(), starts_with);
  const auto ends_with = [](Text s, Text part) { return s.ends_with(part); };
  registry.add({"ENDSWITH", "ENDSWITH(s, part)", "Whether text or bytes end with `part`."})
      .lifted(ends_with)
      .lifted({binary, binary}, Type::boolean(), ends_with);
}

}  // namespace weir
