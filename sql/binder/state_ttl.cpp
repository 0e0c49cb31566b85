#include "sql/binder/state_ttl.hpp"

#include "core/errors.hpp"
#include "weir/options.hpp"

namespace weir::binder {
namespace {

bool is_state_ttl(const syntax::Hint& hint) { return hint.name.text == "STATE_TTL"; }

bool is_named(const syntax::TableReference& item, std::string_view name) {
  if (item.alias) return item.alias->text == name;
  const auto* table = std::get_if<syntax::NamedTable>(&item.node);
  return table != nullptr && (table->name.last() == name || table->name.to_string() == name);
}

bool holds(const syntax::TableReference& item, std::string_view name) {
  const auto* join = std::get_if<syntax::Join>(&item.node);
  return is_named(item, name) || (join != nullptr && (holds(*join->left, name) || holds(*join->right, name)));
}

Millis duration_of(const syntax::Option& option) {
  Duration duration;
  OptionTable table;
  table.add(option.key, duration);
  table.read({{option.key, option.value, option.value_span}});
  return duration.millis;
}

}  // namespace

void check_state_ttl_hints(const syntax::Select& select) {
  for (const syntax::Hint& hint : select.hints) {
    if (!is_state_ttl(hint)) continue;
    if (hint.options.empty() || !hint.arguments.empty())
      throw input_error("STATE_TTL takes pairs such as 'orders' = '1d'").at(hint.name.span);
    for (const syntax::Option& option : hint.options) {
      if (select.from == nullptr || !holds(*select.from, option.key)) {
        throw input_error("STATE_TTL names {}, which is not in this FROM", quoted_excerpt(option.key))
            .at(option.key_span)
            .hint("a table that has an alias goes by that");
      }
      duration_of(option);
    }
  }
}

std::optional<Millis> hinted_time_to_live(std::span<const syntax::Hint> hints,
                                          const syntax::TableReference& item) {
  for (const syntax::Hint& hint : hints) {
    if (!is_state_ttl(hint)) continue;
    for (const syntax::Option& option : hint.options) {
      if (is_named(item, option.key)) return duration_of(option);
    }
  }
  return std::nullopt;
}

}  // namespace weir::binder
