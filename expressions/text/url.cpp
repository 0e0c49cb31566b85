#include "expressions/text/url.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/ascii.hpp"
#include "core/bytes.hpp"
#include "core/hex.hpp"
#include "expressions/text/characters.hpp"

namespace weir {
namespace {

using Part = std::optional<std::string_view>;

/// What follows the separator at `position`, if there is one.
Part after(std::string_view text, size_t position) {
  return position == not_found ? std::nullopt : Part{text.substr(position + 1)};
}

Part known_protocol(std::string_view name) {
  static constexpr std::array<std::string_view, 6> protocols{"https", "http", "ftp", "file", "mailto", "jar"};
  for (const std::string_view protocol : protocols) {
    if (ascii::equal_ignoring_case(name, protocol)) return protocol;
  }
  return std::nullopt;
}

/// Nothing if what follows the host is no port.
Part host_of(std::string_view address) {
  const size_t bracket = address.starts_with('[') ? address.find(']') : 0;
  if (bracket == not_found) return std::nullopt;
  const size_t colon = address.find(':', bracket);
  if (colon != not_found && !std::ranges::all_of(address.substr(colon + 1), ascii::is_digit))
    return std::nullopt;
  return address.substr(0, colon);
}

}  // namespace

Part url_part(std::string_view url, std::string_view name) {
  url = ascii::trim(url);
  const size_t hash = url.find('#');
  const size_t colon = url.find(':');
  const Part protocol = colon < hash ? known_protocol(url.substr(0, colon)) : std::nullopt;
  if (!protocol) return std::nullopt;
  std::string_view file = url.substr(0, hash).substr(colon + 1);
  const bool has_authority = file.starts_with("//");
  file.remove_prefix(has_authority ? 2 : 0);
  const size_t mark = file.find('?');
  const std::string_view authority = file.substr(0, has_authority ? std::min(file.find('/'), mark) : 0);
  const size_t at = authority.find('@');
  const bool has_host = at == not_found || at == authority.rfind('@');
  const Part host = has_host ? host_of(at == not_found ? authority : authority.substr(at + 1)) : "";
  if (!host) return std::nullopt;

  if (name == "HOST") return host;
  if (name == "PATH") return file.substr(0, mark).substr(authority.size());
  if (name == "QUERY") return after(file, mark);
  if (name == "REF") return after(url, hash);
  if (name == "PROTOCOL") return protocol;
  if (name == "FILE") return file.substr(authority.size());
  if (name == "AUTHORITY" && has_authority) return authority;
  if (name == "USERINFO" && has_host && at != not_found) return authority.substr(0, at);
  return std::nullopt;
}

Part url_parameter(std::string_view url, std::string_view key) {
  for (std::string_view rest = url_part(url, "QUERY").value_or(""); !rest.empty();) {
    const std::string_view pair = rest.substr(0, rest.find('&'));
    if (pair.starts_with(key) && pair.substr(key.size()).starts_with('=')) return pair.substr(key.size() + 1);
    rest.remove_prefix(std::min(pair.size() + 1, rest.size()));
  }
  return std::nullopt;
}

void append_url_encoded(TextBuffer& out, std::string_view text) {
  struct Spelling {
    std::array<char, 3> bytes;
    uint8_t size;
  };
  // A table spares the branches, which would be mispredicted at each special character.
  static constexpr auto spellings = [] {
    std::array<Spelling, 256> table{};
    for (size_t byte = 0; byte < table.size(); ++byte) {
      const auto c = static_cast<char>(byte);
      const bool is_plain =
          ascii::is_letter(c) || ascii::is_digit(c) || c == '.' || c == '-' || c == '*' || c == '_';
      table[byte] = is_plain ? Spelling{{c}, 1} : Spelling{{'%', hex::upper(c)[0], hex::upper(c)[1]}, 3};
    }
    table[' '] = {{'+'}, 1};
    return table;
  }();
  size_t size = 0;
  for (const char c : text) size += spellings[static_cast<uint8_t>(c)].size;
  constexpr size_t spare = sizeof(Spelling) - 1;
  char* result = out.extend(size + spare);
  for (const char c : text) {
    const Spelling& spelling = spellings[static_cast<uint8_t>(c)];
    store(result, spelling);
    result += spelling.size;
  }
  out.drop_last(spare);
}

bool append_url_decoded(TextBuffer& out, std::string_view text) {
  char* result = out.extend(text.size());
  size_t size = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '%') {
      result[size++] = text[i] == '+' ? ' ' : text[i];
      continue;
    }
    const std::optional<uint32_t> byte = hex::parse(text.substr(i + 1), 2);
    if (!byte) return false;
    result[size++] = static_cast<char>(*byte);
    i += 2;
  }
  out.drop_last(text.size() - size);
  return true;
}

}  // namespace weir
