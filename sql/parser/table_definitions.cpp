#include <limits>

#include "core/errors.hpp"
#include "sql/parser/grammar.hpp"

namespace weir::parser {
namespace {

namespace alter = syntax::alter;

using alter::Elements;
using syntax::Column;
using syntax::Identifier;
using syntax::LikeClause;

enum class Placement : uint8_t { refused, allowed };

bool at_constraint(Tokens& tokens) {
  return tokens.at_any({"PRIMARY KEY", "UNIQUE (", "UNIQUE ,", "UNIQUE )", "UNIQUE NOT"}) ||
         (tokens.at("CONSTRAINT") && tokens.at_any({"PRIMARY", "UNIQUE"}, 2));
}

/// `column` is the one that the constraint is written on, or null if it lists its own.
void parse_constraint(Tokens& tokens, Elements& elements, const Identifier* column) {
  const Span start = tokens.here();
  syntax::PrimaryKey key;
  if (tokens.accept("CONSTRAINT")) key.constraint = parse_identifier(tokens);
  if (tokens.at("UNIQUE")) throw unsupported("UNIQUE constraints", tokens.here());
  tokens.expect("PRIMARY KEY");
  key.columns = column != nullptr ? std::vector{*column} : parse_identifiers(tokens);
  key.span = tokens.since(start);
  if (!tokens.accept("NOT ENFORCED")) {
    throw input_error("a primary key is trusted, never checked")
        .at(key.span)
        .hint("add NOT ENFORCED after it");
  }
  if (elements.primary_key) {
    throw input_error("a table has only one primary key")
        .at(key.span)
        .also(elements.primary_key->span, "the first is here");
  }
  elements.primary_key = std::move(key);
}

void parse_watermark(Tokens& tokens, Elements& elements) {
  if (elements.watermark) throw input_error("a table has only one watermark").at(tokens.here());
  tokens.expect("WATERMARK FOR");
  const syntax::Name column = parse_name(tokens);
  if (column.parts.size() > 1) {
    throw input_error("a watermark cannot be on a field inside a ROW")
        .at(column.span())
        .hint(fmt::format("add a computed column, `{} AS {}`, and use that", column.last(),
                          column.to_string()));
  }
  tokens.expect("AS");
  elements.watermark = {column.parts.front(), parse_expression(tokens)};
}

Column parse_column(Tokens& tokens, Elements& elements) {
  Column column{.name = parse_identifier(tokens)};
  if (tokens.accept("AS")) {
    column.kind = Column::Kind::computed;
    column.expression = parse_expression(tokens);
  } else {
    column.type = parse_type(tokens);
    if (tokens.accept("METADATA")) {
      column.kind = Column::Kind::metadata;
      if (tokens.accept("FROM")) column.metadata_key = parse_text(tokens);
      column.is_virtual = tokens.accept("VIRTUAL");
    } else if (at_constraint(tokens)) {
      parse_constraint(tokens, elements, &column.name);
    }
  }
  column.comment = accept_comment(tokens);
  return column;
}

void parse_element(Tokens& tokens, Elements& elements, Placement placement) {
  if (at_constraint(tokens)) {
    parse_constraint(tokens, elements, nullptr);
  } else if (tokens.at("WATERMARK FOR")) {
    parse_watermark(tokens, elements);
  } else {
    alter::PlacedColumn placed{parse_column(tokens, elements)};
    if (placement == Placement::allowed) {
      placed.first = tokens.accept("FIRST");
      if (!placed.first && tokens.accept("AFTER")) placed.after = parse_identifier(tokens);
    }
    elements.columns.push_back(std::move(placed));
  }
}

Elements parse_elements(Tokens& tokens, Placement placement) {
  Elements elements;
  tokens.expect("(");
  do {
    parse_element(tokens, elements, placement);
  } while (tokens.expect_any({",", ")"}) == ",");
  return elements;
}

/// What follows DISTRIBUTED or DISTRIBUTION.
syntax::Distribution parse_distribution(Tokens& tokens) {
  const Span start = tokens.here();
  syntax::Distribution distribution;
  if (!tokens.at("INTO")) {
    tokens.expect("BY");
    distribution.algorithm = tokens.accept_any({"HASH", "RANGE"}).value_or("");
    distribution.columns = parse_identifiers(tokens);
  }
  if (tokens.accept("INTO")) {
    distribution.buckets = parse_count(tokens, "a number of buckets", 1, std::numeric_limits<int32_t>::max());
    tokens.expect("BUCKETS");
  }
  distribution.span = tokens.since(start);
  return distribution;
}

LikeClause::Rule parse_like_rule(Tokens& tokens) {
  using Strategy = LikeClause::Strategy;
  using Feature = LikeClause::Feature;
  const Span start = tokens.here();
  const auto strategy = tokens.choose<Strategy>({{"INCLUDING", Strategy::including},
                                                 {"EXCLUDING", Strategy::excluding},
                                                 {"OVERWRITING", Strategy::overwriting}});
  if (!strategy) throw tokens.expected("INCLUDING, EXCLUDING or OVERWRITING");
  const auto feature = tokens.choose<Feature>({{"ALL", Feature::all},
                                               {"CONSTRAINTS", Feature::constraints},
                                               {"DISTRIBUTION", Feature::distribution},
                                               {"GENERATED", Feature::generated},
                                               {"METADATA", Feature::metadata},
                                               {"OPTIONS", Feature::options},
                                               {"PARTITIONS", Feature::partitions},
                                               {"WATERMARKS", Feature::watermarks}});
  if (!feature) {
    throw tokens.expected(
        "ALL, CONSTRAINTS, DISTRIBUTION, GENERATED, METADATA, OPTIONS, PARTITIONS or WATERMARKS");
  }
  return {*strategy, *feature, tokens.since(start)};
}

/// What follows the keyword.
LikeClause parse_like(Tokens& tokens) {
  LikeClause like{parse_name(tokens)};
  if (tokens.accept("(")) {
    while (!tokens.accept(")")) like.rules.push_back(parse_like_rule(tokens));
  }
  return like;
}

Elements parse_altered_elements(Tokens& tokens) {
  if (tokens.at("(")) return parse_elements(tokens, Placement::allowed);
  Elements elements;
  if (tokens.at_any({"DISTRIBUTION BY", "DISTRIBUTION INTO"})) {
    tokens.next();
    elements.distribution = parse_distribution(tokens);
  } else {
    parse_element(tokens, elements, Placement::allowed);
  }
  return elements;
}

alter::TableChange parse_dropped(Tokens& tokens) {
  if (tokens.accept("PRIMARY KEY")) return alter::DropPrimaryKey{};
  if (tokens.accept("CONSTRAINT")) return alter::DropPrimaryKey{parse_identifier(tokens)};
  if (tokens.accept("WATERMARK")) return alter::DropWatermark{};
  if (tokens.accept("DISTRIBUTION")) return alter::DropDistribution{};
  return alter::DropColumns{tokens.at("(") ? parse_identifiers(tokens)
                                           : std::vector{parse_identifier(tokens)}};
}

}  // namespace

std::optional<std::string> accept_comment(Tokens& tokens) {
  if (!tokens.accept("COMMENT")) return std::nullopt;
  return parse_text(tokens);
}

void parse_table_body(Tokens& tokens, syntax::CreateTable& table) {
  syntax::TableDefinition& definition = table.definition;
  const bool only_names = tokens.at("(") && tokens.at_any({",", ")"}, 2);
  if (only_names) {
    table.column_order = parse_identifiers(tokens);
  } else if (tokens.at("(")) {
    Elements elements = parse_elements(tokens, Placement::refused);
    for (auto& placed : elements.columns) definition.columns.push_back(std::move(placed.column));
    definition.primary_key = std::move(elements.primary_key);
    definition.watermark = std::move(elements.watermark);
  }
  definition.comment = accept_comment(tokens);
  if (tokens.accept("DISTRIBUTED")) definition.distribution = parse_distribution(tokens);
  if (tokens.accept("PARTITIONED")) {
    tokens.expect("BY");
    definition.partition_keys = parse_identifiers(tokens);
  }
  if (tokens.accept("WITH")) definition.options = parse_options(tokens);
  if (tokens.accept("LIKE")) {
    table.like = parse_like(tokens);
  } else if (tokens.accept("AS")) {
    table.query = parse_query(tokens);
  }
  if (only_names && !table.query) {
    const Identifier& first = table.column_order.front();
    throw input_error("column `{}` needs a type", first.text).at(first.span);
  }
}

alter::TableChange parse_table_change(Tokens& tokens) {
  const Span start = tokens.here();
  if (tokens.at("PARTITION") || tokens.at_any({"PARTITION (", "IF EXISTS", "IF NOT EXISTS"}, 1)) {
    throw unsupported("ALTER TABLE on partitions", start);
  }
  const std::string_view verb = tokens.expect_any({"ADD", "MODIFY", "DROP", "RENAME", "SET", "RESET"});
  if (verb == "ADD") return alter::Add{parse_altered_elements(tokens)};
  if (verb == "MODIFY") return alter::Modify{parse_altered_elements(tokens)};
  if (verb == "DROP") return parse_dropped(tokens);
  if (verb == "SET") return alter::SetOptions{parse_options(tokens)};
  if (verb == "RESET") return alter::ResetOptions{parse_enclosed_list(tokens, parse_option_key)};
  Identifier from = parse_identifier(tokens);
  tokens.expect("TO");
  return alter::RenameColumn{std::move(from), parse_identifier(tokens)};
}

}  // namespace weir::parser
