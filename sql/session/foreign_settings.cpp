#include "sql/session/foreign_settings.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "core/ascii.hpp"
#include "core/errors.hpp"

namespace weir::session {
namespace {

struct ResultSetting {
  std::string_view key;
  /// The value at which Flink does what weir does. "0" stands for no time, in any unit.
  std::string_view neutral;
};

constexpr auto result_settings = std::to_array<ResultSetting>({
    {"execution.savepoint.path", ""},
    {"execution.state-recovery.path", ""},
    {"table.builtin-catalog-name", "default_catalog"},
    {"table.builtin-database-name", "default_database"},
    {"table.column-expansion-strategy", ""},
    {"table.exec.deduplicate.insert-update-after-sensitive-enabled", "true"},
    {"table.exec.emit.allow-lateness", "0"},
    {"table.exec.emit.early-fire.enabled", "false"},
    {"table.exec.emit.late-fire.enabled", "false"},
    {"table.exec.legacy-cast-behaviour", "disabled"},
    {"table.exec.sink.nested-constraint-enforcer", "ignore"},
    {"table.exec.sink.type-length-enforcer", "ignore"},
    {"table.exec.sort.default-limit", "-1"},
    {"table.legacy-nested-row-nullability", "false"},
    {"table.sql-dialect", "default"},
});

/// Flink's own machinery. Many of these keys are a few letters from a declared one, yet are no misspellings.
constexpr auto machinery_prefixes = std::to_array<std::string_view>({
    "execution.batch",
    "execution.buffer-timeout",
    "execution.checkpointing.",
    "execution.sort",
    "pipeline.auto-generate-uids",
    "pipeline.max-parallelism",
    "restart-strategy.exponential-delay.jitter-factor",
    "sql-client.",
    "state.checkpoint-storage",
    "state.checkpoints.num-retained",
    "state.savepoints.",
    "table.exec.async-",
    "table.exec.deduplicate.",
    "table.exec.emit.",
    "table.exec.interval-join.",
    "table.exec.local-hash-agg.",
    "table.exec.operator-fusion-codegen.",
    "table.exec.rank.",
    "table.exec.resource.",
    "table.exec.simplify-operator-name-enabled",
    "table.exec.sink.keyed-shuffle",
    "table.exec.sink.rowtime-inserter",
    "table.exec.sink.upsert-materialize",
    "table.exec.sort.",
    "table.exec.spill-compression.",
    "table.exec.uid.",
    "table.exec.window-agg.",
    "table.optimizer.",
});

bool is_neutral(std::string_view value, std::string_view neutral) {
  if (neutral != "0") return ascii::equal_ignoring_case(value, neutral);
  return value.starts_with('0') && value.find_first_of("123456789") == std::string_view::npos;
}

}  // namespace

void refuse_misspelt_setting(const Option& option, std::span<const std::string> declared) {
  const std::string_view key = option.key;
  if (std::ranges::count(result_settings, key, &ResultSetting::key) > 0 ||
      std::ranges::any_of(machinery_prefixes,
                          [&](std::string_view prefix) { return key.starts_with(prefix); })) {
    return;
  }
  std::string suggestion = did_you_mean(key, declared);
  if (suggestion.empty() && !key.empty() && !key.starts_with("weir.")) return;
  throw input_error("unknown setting {}", quoted_excerpt(key)).at(option.span).hint(std::move(suggestion));
}

std::string accept_foreign_setting(const Option& option, std::span<const std::string> declared) {
  refuse_misspelt_setting(option, declared);
  const auto* known = std::ranges::find(result_settings, option.key, &ResultSetting::key);
  if (known != result_settings.end() && !is_neutral(ascii::trim(option.value), known->neutral)) {
    throw input_error("weir does not support '{}' = {}, and ignoring it could change results", option.key,
                      quoted_excerpt(option.value))
        .at(option.span);
  }
  return fmt::format("the setting {} has no effect in weir", quoted_excerpt(option.key));
}

}  // namespace weir::session
