#include "weir/options.hpp"

#include <algorithm>

#include "core/ascii.hpp"
#include "core/errors.hpp"
#include "core/name_index.hpp"
#include "core/secrets.hpp"
#include "core/sql_text.hpp"
#include "core/wording.hpp"

namespace weir {
namespace {

/// `key.csv.` for `'key.format' = 'csv'`.
std::string format_prefix(const Option& format) {
  return fmt::format("{}{}.", std::string_view{format.key}.substr(0, format.key.rfind('.') + 1),
                     format.value);
}

std::string normalized_word(std::string_view word) {
  std::string normal = ascii::lower(word);
  std::ranges::replace(normal, '_', '-');
  return normal;
}

std::string as_code(std::string_view text) {
  if (text.empty()) return {};
  return fmt::format("`{}`", printable(text == "|" ? "\\|" : text));
}

}  // namespace

void Options::set(Option option) {
  const auto found = std::ranges::find(options_, option.key, &Option::key);
  if (found == options_.end()) {
    options_.push_back(std::move(option));
  } else {
    *found = std::move(option);
  }
}

void Options::erase(std::string_view key) {
  std::erase_if(options_, [key](const Option& option) { return option.key == key; });
}

const Option* Options::find(std::string_view key) const {
  const auto found = std::ranges::find(options_, key, &Option::key);
  return found == options_.end() ? nullptr : &*found;
}

Options Options::group(std::string_view prefix) const {
  Options group;
  group.prefix_ = full_key(prefix);
  for (const Option& option : options_) {
    if (option.key.starts_with(prefix)) {
      group.options_.push_back({option.key.substr(prefix.size()), option.value, option.span});
    }
  }
  return group;
}

OptionTable::Declaration& OptionTable::Declaration::doc(std::string text) {
  doc_ = std::move(text);
  return *this;
}

OptionTable::Declaration& OptionTable::Declaration::required() {
  required_ = true;
  return *this;
}

OptionTable::Declaration& OptionTable::Declaration::alias(std::string key) {
  keys_.push_back(std::move(key));
  return *this;
}

OptionTable::Declaration& OptionTable::Declaration::at_least(int64_t least) {
  least_ = least;
  return *this;
}

OptionTable::Declaration& OptionTable::Declaration::at_most(int64_t most) {
  most_ = most;
  return *this;
}

OptionTable::Declaration& OptionTable::declare(std::string key, std::string shown_default,
                                               std::function<int64_t(std::string_view)> parse) {
  Declaration& declaration = declarations_.emplace_back();
  declaration.keys_ = {std::move(key)};
  declaration.default_ = std::move(shown_default);
  declaration.assign_ = [parse = std::move(parse)](const Option& option, const Options&) {
    return parse(option.value);
  };
  return declaration;
}

OptionTable::Declaration& OptionTable::add_custom(std::string key, std::string shown_default,
                                                  std::function<void(std::string_view)> parse) {
  return declare(std::move(key), std::move(shown_default), [parse = std::move(parse)](std::string_view text) {
    parse(text);
    return int64_t{0};
  });
}

OptionTable::Declaration& OptionTable::add_group(std::string prefix, Options& target) {
  Declaration& declaration = declare(std::move(prefix), "", nullptr);
  declaration.shape_ = Declaration::Shape::group;
  declaration.assign_ = [&target](const Option& group, const Options& all) {
    target = all.group(group.key);
    return int64_t{0};
  };
  return declaration;
}

OptionTable::Declaration& OptionTable::add_format(std::string key, std::optional<FormatChoice>& target) {
  Declaration& declaration = declare(std::move(key), "", nullptr);
  declaration.shape_ = Declaration::Shape::format;
  declaration.assign_ = [&target](const Option& option, const Options& all) {
    target = {.name = option.value, .span = option.span, .options = all.group(format_prefix(option))};
    return int64_t{0};
  };
  return declaration;
}

void OptionTable::read(const Options& given) const {
  refuse_unknown(given);
  const NameIndex index{given, &Option::key};
  for (const Declaration& declaration : declarations_) {
    const auto& keys = declaration.keys_;
    const auto key =
        std::ranges::find_if(keys, [&](const std::string& name) { return index.find(name).has_value(); });
    if (declaration.shape_ == Declaration::Shape::group) {
      assign(declaration, {.key = keys.front()}, given);
    } else if (key != keys.end()) {
      assign(declaration, *(given.begin() + static_cast<std::ptrdiff_t>(*index.find(*key))), given);
    } else if (declaration.required_) {
      throw input_error("the option '{}' is missing", given.full_key(keys.front())).hint(declaration.doc_);
    }
  }
}

void OptionTable::assign(const Declaration& declaration, const Option& option, const Options& given) {
  try {
    const int64_t magnitude = declaration.assign_(option, given);
    if (magnitude < declaration.least_) throw input_error("expected at least {}", declaration.least_);
    if (magnitude > declaration.most_) throw input_error("expected at most {}", declaration.most_);
  } catch (Error& error) {
    const std::string place = fmt::format("'{}' cannot be {}", given.full_key(option.key),
                                          quoted_excerpt(shown_value(option.key, option.value)));
    throw std::move(error).within(place).at(option.span);
  }
}

void OptionTable::refuse_unknown(const Options& given) const {
  std::vector<std::string> prefixes;
  const NameIndex declared{keys(), std::identity{}};
  for (const Declaration& declaration : declarations_) {
    if (declaration.shape_ == Declaration::Shape::group) prefixes.push_back(declaration.keys_.front());
    if (declaration.shape_ != Declaration::Shape::format) continue;
    for (const std::string& key : declaration.keys_) {
      if (const Option* format = given.find(key)) prefixes.push_back(format_prefix(*format));
    }
  }
  for (const Option& option : given) {
    const auto is_under = [&](const std::string& prefix) { return option.key.starts_with(prefix); };
    if (declared.find(option.key) || std::ranges::any_of(prefixes, is_under)) continue;
    std::vector<std::string> known = keys();
    for (std::string& key : known) key = given.full_key(key);
    const std::string key = given.full_key(option.key);
    throw input_error("unknown option {}", quoted_excerpt(key))
        .at(option.span)
        .hint(did_you_mean(key, known));
  }
}

bool OptionTable::declares(std::string_view key) const {
  return std::ranges::any_of(declarations_, [key](const Declaration& declaration) {
    if (declaration.shape_ == Declaration::Shape::group) return key.starts_with(declaration.keys_.front());
    return std::ranges::find(declaration.keys_, key) != declaration.keys_.end();
  });
}

std::vector<std::string> OptionTable::keys() const {
  std::vector<std::string> all;
  for (const Declaration& declaration : declarations_) {
    all.insert(all.end(), declaration.keys_.begin(), declaration.keys_.end());
  }
  return all;
}

std::string OptionTable::reference(std::string_view key_prefix) const {
  std::string table = "| option | default | meaning |\n| --- | --- | --- |\n";
  for (const Declaration& declaration : declarations_) {
    const std::string_view wildcard = declaration.shape_ == Declaration::Shape::group ? "*" : "";
    const std::string keys = joined(declaration.keys_, ", ", [&](const std::string& key) {
      return fmt::format("`{}{}{}`", key_prefix, key, wildcard);
    });
    const std::string initial = declaration.required_ ? "required" : as_code(declaration.default_);
    table += fmt::format("| {} | {} | {} |\n", keys, initial, declaration.doc_);
  }
  return table;
}

size_t OptionTable::choose(std::string_view text, const std::vector<std::string>& words) {
  const auto found = std::ranges::find(words, normalized_word(text), normalized_word);
  if (found != words.end()) return found - words.begin();
  throw input_error("expected one of {}", joined(words, ", ", quote_literal)).hint(did_you_mean(text, words));
}

}  // namespace weir
