#include <algorithm>

#include "core/errors.hpp"
#include "sql/catalog/column_index.hpp"
#include "sql/catalog/tables.hpp"

namespace weir::catalog {
namespace {

using syntax::Column;
using Feature = syntax::LikeClause::Feature;
using Strategy = syntax::LikeClause::Strategy;
using Rule = syntax::LikeClause::Rule;
using Rules = std::span<const Rule>;

void check_rules(Rules rules) {
  for (const Rule& rule : rules) {
    const Rule& first = *std::ranges::find(rules, rule.feature, &Rule::feature);
    if (&first != &rule) {
      throw Error{"LIKE has two rules for one feature"}.at(rule.span).also(first.span, "first here");
    }
    const bool can_be_overwritten = rule.feature == Feature::generated || rule.feature == Feature::metadata ||
                                    rule.feature == Feature::options || rule.feature == Feature::watermarks;
    if (rule.strategy == Strategy::overwriting && !can_be_overwritten) {
      throw Error{"OVERWRITING goes only with GENERATED, METADATA, OPTIONS and WATERMARKS"}.at(rule.span);
    }
  }
}

Strategy strategy_for(Feature feature, Rules rules) {
  for (const Feature wanted : {feature, Feature::all}) {
    const auto rule = std::ranges::find(rules, wanted, &Rule::feature);
    if (rule != rules.end()) return rule->strategy;
  }
  return feature == Feature::options ? Strategy::overwriting : Strategy::including;
}

/// Physical columns are always taken.
Strategy strategy_for(const Column& column, Rules rules) {
  if (column.kind == Column::Kind::physical) return Strategy::including;
  return strategy_for(column.kind == Column::Kind::computed ? Feature::generated : Feature::metadata, rules);
}

Error conflict(std::string_view what, const Span& span) {
  return input_error("the table after LIKE already has {}", what).at(span);
}

std::vector<Column> merge_columns(std::vector<Column> merged, std::span<const Column> own, Rules rules) {
  std::erase_if(merged,
                [&](const Column& column) { return strategy_for(column, rules) == Strategy::excluding; });
  const NameIndex taken = index_by_name(merged);
  for (const Column& column : own) {
    const std::optional<size_t> same = taken.find(column.name.text);
    if (!same) {
      merged.push_back(column);
    } else if (merged[*same].kind == column.kind && strategy_for(column, rules) == Strategy::overwriting) {
      merged[*same] = column;
    } else {
      throw conflict(fmt::format("a column `{}`", column.name.text), column.name.span);
    }
  }
  return merged;
}

std::vector<syntax::Option> merge_options(std::vector<syntax::Option> merged,
                                          std::span<const syntax::Option> own, Strategy strategy) {
  if (strategy == Strategy::excluding) merged.clear();
  const NameIndex taken{merged, &syntax::Option::key};
  for (const syntax::Option& option : own) {
    if (strategy == Strategy::including && taken.find(option.key)) {
      throw conflict(fmt::format("the option '{}'", option.key), option.key_span)
          .hint("use OVERWRITING OPTIONS");
    }
  }
  set_options(merged, own);
  return merged;
}

}  // namespace

Table inherited(const Table& base, Rules rules, Table own) {
  check_rules(rules);
  const auto takes = [&](Feature feature) { return strategy_for(feature, rules) != Strategy::excluding; };
  own.columns = merge_columns(base.columns, own.columns, rules);
  own.options = merge_options(base.options, own.options, strategy_for(Feature::options, rules));

  if (base.primary_key && takes(Feature::constraints)) {
    if (own.primary_key)
      throw conflict("a primary key", own.primary_key->span).hint("use EXCLUDING CONSTRAINTS");
    own.primary_key = base.primary_key;
  }
  if (base.watermark && takes(Feature::watermarks)) {
    const bool replaces = own.watermark && own.watermark->column.text == base.watermark->column.text &&
                          strategy_for(Feature::watermarks, rules) == Strategy::overwriting;
    if (own.watermark && !replaces) {
      throw conflict("a watermark", own.watermark->column.span).hint("use EXCLUDING WATERMARKS");
    }
    if (!replaces) own.watermark = base.watermark;
  }
  // As in Flink, EXCLUDING lets a table have its own partitions or distribution, but does not drop them.
  if (!own.distribution) {
    own.distribution = base.distribution;
  } else if (base.distribution && takes(Feature::distribution)) {
    throw conflict("a distribution", own.distribution->span).hint("use EXCLUDING DISTRIBUTION");
  }
  if (own.partition_keys.empty()) {
    own.partition_keys = base.partition_keys;
  } else if (!base.partition_keys.empty() && takes(Feature::partitions)) {
    throw conflict("partitions", own.partition_keys.front().span).hint("use EXCLUDING PARTITIONS");
  }
  return checked(std::move(own));
}

}  // namespace weir::catalog
