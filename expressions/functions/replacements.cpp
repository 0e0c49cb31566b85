#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "expressions/functions/families.hpp"
#include "expressions/functions/text_results.hpp"
#include "expressions/prepared.hpp"
#include "expressions/text/characters.hpp"
#include "expressions/text/occurrences.hpp"

namespace weir {
namespace {

using Text = std::string_view;

/// Without a branch per byte, which would be mispredicted at each match.
void append_without(TextBuffer& out, Text text, char unwanted) {
  char* result = out.extend(text.size());
  size_t kept = 0;
  for (const char byte : text) {
    result[kept] = byte;
    kept += byte == unwanted ? 0 : 1;
  }
  out.drop_last(text.size() - kept);
}

void append_replaced(TextBuffer& out, Text text, Text from, Text to) {
  if (from.size() == 1 && to.empty()) return append_without(out, text, from.front());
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
    out.append(text.substr(copied, found - copied));
    out.append(to);
  }
  out.append(text.substr(copied));
}

class Translate {
public:
  Text operator()(Text text, std::optional<Text> from, std::optional<Text> to) {
    const Originals& originals = originals_.get(from.value_or(""));
    const std::vector<Text>& replacements = replacements_.get(to.value_or(""), characters_of);
    result_.clear();
    size_t copied = 0;
    for (size_t i = 0; i < text.size(); ++i) {
      if (!originals.first_bytes[static_cast<uint8_t>(text[i])]) continue;
      const auto found = originals.positions.find(front_character(text.substr(i)));
      if (found == originals.positions.end() || i < copied) continue;
      result_.append(text.substr(copied, i - copied));
      if (found->second < replacements.size()) result_.append(replacements[found->second]);
      copied = i + found->first.size();
    }
    result_.append(text.substr(copied));
    return result_.view();
  }

private:
  struct Originals {
    explicit Originals(Text from) {
      size_t position = 0;
      for_each_character(from, [&](Text character) {
        first_bytes[static_cast<uint8_t>(character.front())] = true;
        positions.try_emplace(character, position++);
      });
    }

    std::array<bool, 256> first_bytes{};
    std::map<Text, size_t> positions;
  };

  static std::vector<Text> characters_of(Text text) {
    std::vector<Text> characters;
    for_each_character(text, [&](Text character) { characters.push_back(character); });
    return characters;
  }

  Prepared<Originals> originals_;
  Prepared<std::vector<Text>> replacements_;
  TextBuffer result_;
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
