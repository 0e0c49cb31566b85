#include "core/base64.hpp"

#include <algorithm>
#include <array>

#include <openssl/evp.h>

#include "core/ascii.hpp"

namespace weir {
namespace {

constexpr size_t group_bytes = 3;
constexpr size_t group_digits = 4;

/// By table, since the kinds of digit come at random and a branch for each would be mispredicted.
constexpr auto base64_digits = [] {
  std::array<bool, 256> table{};
  for (char c = '+'; c <= 'z'; ++c)
    table[static_cast<unsigned char>(c)] = ascii::is_letter(c) || ascii::is_digit(c) || c == '+' || c == '/';
  return table;
}();

bool is_base64_digit(char c) { return base64_digits[static_cast<unsigned char>(c)]; }

std::string_view without_padding(std::string_view text) {
  if (text.size() % group_digits != 0) return text;
  if (text.ends_with("==")) return text.substr(0, text.size() - 2);
  return text.ends_with('=') ? text.substr(0, text.size() - 1) : text;
}

void append_decoded_groups(std::string& out, std::string_view digits) {
  const size_t start = out.size();
  out.resize(start + (digits.size() / group_digits * group_bytes));
  EVP_DecodeBlock(reinterpret_cast<unsigned char*>(&out[start]),
                  reinterpret_cast<const unsigned char*>(digits.data()), static_cast<int>(digits.size()));
}

}  // namespace

void append_base64(std::string& out, std::string_view bytes) {
  const size_t start = out.size();
  out.resize(start + ((bytes.size() + group_bytes - 1) / group_bytes * group_digits));
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(&out[start]),
                  reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size()));
}

// OpenSSL takes whole groups only, and lets spaces and misplaced padding pass.
bool append_decoded_base64(std::string& out, std::string_view text) {
  const std::string_view digits = without_padding(text);
  const size_t rest = digits.size() % group_digits;
  if (rest == 1 || !std::ranges::all_of(digits, is_base64_digit)) return false;
  if (digits.size() > rest) append_decoded_groups(out, digits.substr(0, digits.size() - rest));
  if (rest > 0) {
    std::array<char, group_digits> last{'A', 'A', 'A', 'A'};
    std::ranges::copy(digits.substr(digits.size() - rest), last.begin());
    append_decoded_groups(out, {last.data(), last.size()});
    out.resize(out.size() - (group_digits - rest));
  }
  return true;
}

}  // namespace weir
