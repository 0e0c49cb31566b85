#include "core/secrets.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>
#include <utility>
#include <vector>

#include "core/ascii.hpp"
#include "core/edit_distance.hpp"
#include "core/errors.hpp"

namespace weir {
namespace {

constexpr size_t absent = std::string_view::npos;
constexpr std::string_view reference_start = "${env:";
constexpr std::string_view ends_of_option = ",);\r\n";
constexpr std::string_view key_quotes = "'\"";

struct Stretch {
  size_t begin;
  size_t end;
};

/// Whether the last words of `key` are `ending`, or a misspelling of it: that is what an error would show.
bool ends_like(std::string_view key, std::string_view ending) {
  if (key.ends_with(ending)) return true;
  const size_t slips = ending.size() <= 4 ? 0 : ending.size() / 4;
  for (size_t size = ending.size() - slips; size <= std::min(ending.size() + slips, key.size()); ++size) {
    const size_t start = key.size() - size;
    const bool starts_word = start == 0 || !ascii::is_letter(key[start - 1]);
    const std::string_view words = key.substr(start);
    // Each foreign letter takes an edit, and counting them is far cheaper.
    const auto is_foreign = [ending](char letter) { return ending.find(letter) == absent; };
    if (!starts_word || std::cmp_greater(std::ranges::count_if(words, is_foreign), slips)) continue;
    if (edit_distance(words, ending) <= slips) return true;
  }
  return false;
}

bool is_secret_key(std::string_view key) {
  constexpr std::array endings = {"password",
                                  "passwd",
                                  "passphrase",
                                  "pass",
                                  "pwd",
                                  "pw",
                                  "secret",
                                  "secret-key",
                                  "secret.key",
                                  "secret_key",
                                  "secretkey",
                                  "api-key",
                                  "apikey",
                                  "service-key",
                                  "token",
                                  "jaas.config",
                                  "oauthbearer.config",
                                  "user-info",
                                  "user.info",
                                  "key.pem",
                                  "keystore.key",
                                  "auth-params",
                                  "http-headers",
                                  "credential",
                                  "secret-access-key",
                                  "authorization"};
  const std::string lower = ascii::lower(key);
  return std::ranges::any_of(endings, [&](const char* ending) { return ends_like(lower, ending); });
}

bool is_reference(std::string_view value) {
  return value.starts_with(reference_start) && value.find('}') == value.size() - 1;
}

/// That of `scheme://user:password@host`, or of Oracle's `jdbc:oracle:thin:user/password@host`.
std::optional<Stretch> password_before_host(std::string_view url) {
  const size_t slashes = url.find("://");
  const size_t before = slashes == absent ? url.find('/') : url.find(':', slashes + 1);
  // A `?` starts the parameters only after the path has begun.
  const size_t path = url.find('/', slashes == absent ? 0 : slashes + 3);
  const size_t at = url.rfind('@', url.find('?', path));
  return at != absent && before < at ? std::optional{Stretch{before + 1, at}} : std::nullopt;
}

/// Where the value of the first parameter that is a password starts, from `position` on. Some drivers say
/// `PWD`.
size_t next_password(std::string_view lower_url, size_t position) {
  for (size_t at = position; (at = lower_url.find('=', at)) != absent;) {
    const std::string_view head = lower_url.substr(0, at++);
    if (head.ends_with("password") || head.ends_with("pwd") || head.ends_with("secret")) return at;
  }
  return absent;
}

/// Also those of `?password=password`, in order. A URL that weir refuses is still shown.
std::vector<Stretch> passwords_in_url(std::string_view url) {
  if (url.find("://") == absent && !url.starts_with("jdbc:")) return {};
  std::vector<Stretch> passwords;
  const std::string lower = ascii::lower(url);
  size_t named = next_password(lower, 0);
  if (const auto first = password_before_host(url.substr(0, named))) passwords.push_back(*first);
  for (; named != absent; named = next_password(lower, passwords.back().end)) {
    passwords.push_back({named, std::min(url.find('&', named), url.size())});
  }
  return passwords;
}

std::vector<Stretch> secrets_in(std::string_view key, std::string_view value) {
  std::vector<Stretch> secrets =
      is_secret_key(key) ? std::vector{Stretch{0, value.size()}} : passwords_in_url(value);
  std::erase_if(secrets, [&](Stretch secret) {
    return is_reference(value.substr(secret.begin, secret.end - secret.begin));
  });
  return secrets;
}

bool is_key_character(char c) {
  return ascii::is_letter(c) || ascii::is_digit(c) || c == '.' || c == '-' || c == '_';
}

/// The inside of the text in quotes that starts at `quote`.
Stretch inside_quotes(std::string_view sql, size_t quote) {
  size_t end = sql.find(sql[quote], quote + 1);
  while (end != absent && sql.substr(end + 1).starts_with(sql[quote])) end = sql.find(sql[quote], end + 2);
  return {quote + 1, std::min(end, sql.size())};
}

/// The value that follows a key which ends at `position`, with the wrong quotes or none too, since a slip
/// makes an error show it. Without `=` it must have single quotes. Empty if there is none.
Stretch value_after(std::string_view sql, size_t position, std::string_view bare_ends) {
  const size_t start = sql.find_first_not_of(" \t\r\n=:", position);
  if (start == absent || start == position) return {position, position};
  if (sql[start] == '\'') return inside_quotes(sql, start);
  if (sql.substr(position, start - position).find('=') == absent) return {position, position};
  if (sql[start] == '"' || sql[start] == '`') return inside_quotes(sql, start);
  return {start, std::min(sql.find_first_of(bare_ends, start), sql.size())};
}

void mask(std::string& sql, std::string_view key, Stretch value) {
  if (value.begin == value.end) return;
  for (const Stretch secret :
       secrets_in(key, std::string_view{sql}.substr(value.begin, value.end - value.begin))) {
    for (size_t i = value.begin + secret.begin; i < value.begin + secret.end; ++i) {
      if (sql[i] != '\n') sql[i] = '*';
    }
  }
}

/// The key that ends at `end`, which may be empty.
std::string_view key_before(std::string_view sql, size_t end) {
  size_t begin = end;
  while (begin > 0 && is_key_character(sql[begin - 1])) --begin;
  return sql.substr(begin, end - begin);
}

std::string_view without_last_blanks(std::string_view text) {
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

std::string_view without_last_quote(std::string_view text) {
  return text.substr(0, text.size() - (text.ends_with('\'') || text.ends_with('`') ? 1 : 0));
}

bool ends_with_word(std::string_view text, std::string_view word) {
  return ascii::equal_ignoring_case(key_before(text, text.size()), word);
}

/// Whether `head` ends with the start of a list of options, or with a string and a comma.
bool precedes_option(std::string_view head) {
  if (!head.ends_with('(') && !head.ends_with(',')) return false;
  const std::string_view before = without_last_blanks(head.substr(0, head.size() - 1));
  if (head.ends_with(',')) return before.ends_with('\'') || before.ends_with('"');
  return ends_with_word(before, "WITH") || ends_with_word(before, "OPTIONS") || ends_with_word(before, "SET");
}

/// In `SET key = value`, either side may lack its quotes. In a list of options, that is a slip.
void mask_bare_keys(std::string_view sql, std::string& masked) {
  for (size_t equals = sql.find('='); equals != absent; equals = sql.find('=', equals + 1)) {
    std::string_view head = without_last_quote(without_last_blanks(sql.substr(0, equals)));
    const std::string_view key = key_before(head, head.size());
    head.remove_suffix(key.size());
    head = without_last_blanks(without_last_quote(head));
    const bool is_setting = ends_with_word(head, "SET");
    if (!is_setting && !precedes_option(head)) continue;
    const Stretch value = value_after(sql, equals, is_setting ? ";\r\n" : ends_of_option);
    mask(masked, key, value);
    equals = std::max(equals, value.end - 1);
  }
}

}  // namespace

std::string expand_environment(std::string_view value) {
  std::string expanded;
  for (size_t start = 0; (start = value.find(reference_start)) != absent;) {
    const bool is_escaped = start > 0 && value[start - 1] == '$';
    expanded += value.substr(0, is_escaped ? start - 1 : start);
    value.remove_prefix(start + reference_start.size());
    if (is_escaped) {
      expanded += reference_start;
      continue;
    }
    const size_t end = value.find('}');
    if (end == absent) throw Error{"`${env:` lacks its `}`"}.hint("write `$${env:` for the text itself");
    const std::string name{value.substr(0, end)};
    const char* variable = std::getenv(name.c_str());
    if (variable == nullptr)
      throw input_error("the environment variable {} is not set", quoted_excerpt(name));
    expanded += variable;
    value.remove_prefix(end + 1);
  }
  return expanded += value;
}

std::string shown_value(std::string_view key, std::string_view value) {
  std::string shown;
  size_t position = 0;
  for (const Stretch secret : secrets_in(key, value)) {
    shown.append(value.substr(position, secret.begin - position)).append("******");
    position = secret.end;
  }
  return shown += value.substr(position);
}

// Each quote is tried as the end of a key, so that no stray quote, as in a comment, can hide an option.
std::string mask_secrets(std::string_view sql) {
  std::string masked{sql};
  for (size_t quote = sql.find_first_of(key_quotes); quote != absent;
       quote = sql.find_first_of(key_quotes, quote + 1)) {
    const std::string_view key = key_before(sql, quote);
    // JSON in a string has keys in double quotes too.
    const bool is_json = sql[quote] == '"' && !ascii::trim(sql.substr(quote + 1, 8)).starts_with('=');
    if (!key.empty() && !is_json) mask(masked, key, value_after(sql, quote + 1, ends_of_option));
  }
  mask_bare_keys(sql, masked);
  return masked;
}

std::string mask_secrets(std::string_view sql, size_t begin, size_t end) {
  // Several times the longest of secrets, a private key with its certificates.
  constexpr size_t reach = size_t{64} << 10U;
  const size_t before = std::min(begin, reach);
  return mask_secrets(sql.substr(begin - before, before + (end - begin) + reach)).substr(before, end - begin);
}

bool holds_secret(const Span& span) {
  return span.known() && mask_secrets(span.script->text, span.begin, span.end) != span.text();
}

}  // namespace weir
