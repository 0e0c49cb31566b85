#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "expressions/functions/families.hpp"
#include "expressions/functions/text_results.hpp"
#include "expressions/prepared.hpp"
#include "expressions/text/characters.hpp"
#include "expressions/text/occurrences.hpp"

namespace weir {
namespace {

using Text = std::string_view;

void append_replaced(TextBuffer& out, Text text, Text from, Text to) {
  if (from.empty()) {
    out.append(to);
    for_each_character(text, [&](Text character) {
      out.append(character);
      out.append(to);
    });
    return;
  }
  Occurrences occurrences{text, from};
  size_t copied = 0;
  for (size_t found = 0; (found = occurrences.next()) != not_found; copied = found + from.size()) {
    out.append_from_column(text.substr(copied, found - copied));
    out.append(to);
  }
  out.append_from_column(text.substr(copied));
}

/// What TRANSLATE puts in place of each character. The first mention of one counts.
class Translation {
public:
  Translation(Text from, Text to) : is_ascii_{utf8::is_ascii(from) && utf8::is_ascii(to)} {
    for_each_character(from, [&](Text character) {
      const Text replacement = to.empty() ? to : front_character(to);
      to.remove_prefix(replacement.size());
      replacements_.try_emplace(std::string{character}, replacement);
    });
    for (size_t byte = 0; byte < bytes_.size(); ++byte) bytes_[byte] = {static_cast<char>(byte), 1, false};
    for (const auto& [character, replacement] : replacements_) {
      bytes_[static_cast<uint8_t>(character.front())] = {replacement[0], replacement.empty() ? 0U : 1U, true};
    }
  }

  void append(TextBuffer& out, Text text) const {
    if (is_ascii_) return append_by_bytes(out, text);
    size_t copied = 0;
    for (size_t i = 0; i < text.size(); ++i) {
      if (!bytes_[static_cast<uint8_t>(text[i])].is_mentioned || i < copied) continue;
      const auto found = replacements_.find(front_character(text.substr(i)));
      if (found == replacements_.end()) continue;
      out.append(text.substr(copied, i - copied));
      out.append(found->second);
      copied = i + found->first.size();
    }
    out.append(text.substr(copied));
  }

private:
  /// About the characters that start with one byte.
  struct Byte {
    char replacement;
    uint32_t count;
    bool is_mentioned;
  };

  /// Without a branch per byte, which would be mispredicted at each match.
  void append_by_bytes(TextBuffer& out, Text text) const {
    char* result = out.extend(text.size());
    size_t kept = 0;
    for (const char byte : text) {
      const Byte& rule = bytes_[static_cast<uint8_t>(byte)];
      result[kept] = rule.replacement;
      kept += rule.count;
    }
    out.drop_last(text.size() - kept);
  }

  bool is_ascii_;
  std::map<std::string, std::string, std::less<>> replacements_;
  std::array<Byte, 256> bytes_{};
};

struct Translate {
  /// By `from`, and then by `to`.
  Prepared<Prepared<Translation>> translations;
  TextBuffer result;

  Text operator()(Text text, std::optional<Text> from, std::optional<Text> to) {
    Prepared<Translation>& by_to =
        translations.get(from.value_or(""), [](Text) { return Prepared<Translation>{}; });
    result.clear();
    by_to.get(to.value_or(""), [&](Text wanted) { return Translation{from.value_or(""), wanted}; })
        .append(result, text);
    return result.view();
  }
};

void append_overlaid(TextBuffer& out, Text text, Text patch, int64_t position, int64_t count) {
  if (position < 1 || std::cmp_greater(position, utf16::length(text))) return out.append(text);
  const Text head = utf16::prefix(text, position - 1);
  const Text rest = text.substr(head.size());
  out.append(head);
  out.append(patch);
  out.append(rest.substr(utf16::prefix(rest, std::max<int64_t>(count, 0)).size()));
}

void append_overlaid_in_full(TextBuffer& out, Text text, Text patch, int64_t position) {
  append_overlaid(out, text, patch, position, static_cast<int64_t>(utf16::length(patch)));
}

ExprPtr resolve_overlay(CallSite& call) {
  const Type result = Type::varchar(total_length(call.type(0), call.type(1)));
  return call.size() == 3 ? call.lift(result, building<append_overlaid_in_full>())
                          : call.lift(result, building<append_overlaid>());
}

}  // namespace

void add_replacement_functions(FunctionRegistry& registry) {
  using param::integer, param::optional, param::text;
  registry.begin_family("Strings");

  registry.add({"REPLACE", "REPLACE(s, from, to)", "`s` with `to` in place of each `from`."})
      .lifted(building<append_replaced>());
  registry
      .add({"TRANSLATE", "TRANSLATE(s, from, to)",
            "`s` with each character of `from` replaced by that of `to` at the same position, or removed."})
      .lifted(Translate{});
  registry
      .add({"OVERLAY", "OVERLAY(s PLACING patch FROM start [FOR n])",
            "`s` with `patch` in place of `n` characters, or as many as it has."})
      .overload({text, text, integer, optional(integer)}, resolve_overlay);
}

}  // namespace weir
