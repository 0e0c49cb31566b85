#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "weir/error.hpp"
#include "weir/values.hpp"

namespace weir {

/// One `'key' = 'value'` as the user wrote it.
struct Option {
  std::string key;
  std::string value;
  Span span;
};

/// The options of a table, or the settings of a session, in the order they were given.
class Options {
public:
  Options() = default;
  Options(std::initializer_list<Option> options) : options_{options} {}

  /// Replaces an option with the same key.
  void set(Option option);
  void erase(std::string_view key);
  const Option* find(std::string_view key) const;

  /// The options whose keys start with `prefix`, without it.
  Options group(std::string_view prefix) const;
  /// A key as the user wrote it, with the prefixes that `group` took off.
  std::string full_key(std::string_view key) const { return prefix_ + std::string{key}; }

  auto begin() const { return options_.begin(); }
  auto end() const { return options_.end(); }
  bool empty() const { return options_.empty(); }

private:
  std::string prefix_;
  std::vector<Option> options_;
};

/// Written `5 s`, `200ms`, `1 min`; a bare number is milliseconds.
struct Duration {
  Millis millis = 0;
};

/// Written `128MB`, `2 kb`; a bare number is bytes.
struct ByteSize {
  int64_t bytes = 0;
};

/// The value of an option such as `'format' = 'csv'`, with the options under `csv.`.
struct FormatChoice {
  std::string name;
  Span span;
  Options options;
};

/// Declares options once, for parsing, range checks, suggestions and the reference pages.
///
///     struct FileOptions {
///       std::string path;
///       std::optional<Duration> monitor_interval;
///
///       void declare(OptionTable& table) {
///         table.add("path", path).required().doc("File or folder to read.");
///         table.add("source.monitor-interval", monitor_interval).at_least(1).doc("How often to look.");
///       }
///     };
///     const auto options = read_options<FileOptions>(given);
///
/// A member's initial value is the option's default.
class OptionTable {
public:
  class Declaration {
  public:
    Declaration& doc(std::string text);
    Declaration& required();
    /// Another key for the same option. If both are given, the main one counts.
    Declaration& alias(std::string key);
    /// Of a number, a duration in milliseconds or a size in bytes.
    Declaration& at_least(int64_t least);
    Declaration& at_most(int64_t most);

  private:
    friend OptionTable;
    enum class Shape : uint8_t { single, group, format };

    Shape shape_ = Shape::single;
    std::vector<std::string> keys_;
    std::string default_;
    std::string doc_;
    bool required_ = false;
    int64_t least_ = INT64_MIN;
    int64_t most_ = INT64_MAX;
    /// Stores the value and gives its magnitude, or throws saying what was expected.
    std::function<int64_t(const Option&, const Options& all)> assign_;
  };

  /// `T` is `std::string`, `bool`, `int`, `int64_t`, `double`, `Duration`, `ByteSize`, or
  /// `std::vector<std::string>` (separated by semicolons). The declaration is valid until the next is made.
  template <class T>
  Declaration& add(std::string key, T& target) {
    return declare(std::move(key), show(target),
                   [&target](std::string_view text) { return parse(text, target); });
  }
  template <class T>
  Declaration& add(std::string key, std::optional<T>& target) {
    return declare(std::move(key), "",
                   [&target](std::string_view text) { return parse(text, target.emplace()); });
  }
  /// One of some words, in any letter case and with `-` or `_`.
  template <class T>
  Declaration& add(std::string key, T& target,
                   const std::vector<std::pair<std::string, std::type_identity_t<T>>>& choices) {
    std::vector<std::string> words;
    std::string initial;
    for (const auto& [word, value] : choices) {
      words.push_back(word);
      if (initial.empty() && value == target) initial = word;
    }
    return declare(std::move(key), initial, [&target, words, choices](std::string_view text) {
      target = choices[choose(text, words)].second;
      return int64_t{0};
    });
  }
  /// A value that `parse` stores itself, or refuses by throwing an `Error` that says "expected ...".
  Declaration& add_custom(std::string key, std::string shown_default,
                          std::function<void(std::string_view)> parse);
  /// Every option whose key starts with `prefix`.
  Declaration& add_group(std::string prefix, Options& target);
  /// `key` is `format`, or ends in `.format`: `'key.format' = 'csv'` takes the options under `key.csv.`.
  Declaration& add_format(std::string key, std::optional<FormatChoice>& target);

  /// Fills the declared members. Throws on an unknown key, a bad value or a missing required option.
  void read(const Options& given) const;
  /// Whether `key` is declared, by itself or in a group.
  bool declares(std::string_view key) const;
  std::vector<std::string> keys() const;
  /// The options with their defaults, as a Markdown table.
  std::string reference(std::string_view key_prefix = "") const;

private:
  Declaration& declare(std::string key, std::string shown_default,
                       std::function<int64_t(std::string_view)> parse);
  static void assign(const Declaration& declaration, const Option& option, const Options& given);
  void refuse_unknown(const Options& given) const;

  static size_t choose(std::string_view text, const std::vector<std::string>& words);
  template <class T>
  static int64_t parse(std::string_view text, T& target);
  template <class T>
  static std::string show(const T& value);

  std::vector<Declaration> declarations_;
};

template <class Declared>
Declared read_options(const Options& given) {
  Declared options;
  OptionTable table;
  options.declare(table);
  table.read(given);
  return options;
}

template <class Declared>
std::string options_reference(std::string_view key_prefix = "") {
  Declared options;
  OptionTable table;
  options.declare(table);
  return table.reference(key_prefix);
}

}  // namespace weir
