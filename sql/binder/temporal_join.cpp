#include "sql/binder/temporal_join.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/sql_text.hpp"
#include "core/wording.hpp"
#include "sql/binder/expressions.hpp"
#include "sql/planner/expr_tools.hpp"
#include "sql/planner/nodes/calc.hpp"

namespace weir::binder {
namespace {

/// Batch mode has no time attributes, so there the column is followed to where it was computed.
bool is_processing_time(const Expr& value, const plan::Node& rows) {
  const auto column = plan::as_column(value);
  if (!column) return value.is_call("PROCTIME");
  if (!rows.batch_mode()) return rows.column(*column).time == plan::TimeAttribute::processing;
  if (const auto* calc = rows.as<plan::Calc>())
    return is_processing_time(*calc->outputs()[*column], *rows.input());
  const auto source = rows.filter_source(*column);
  return source && is_processing_time(*rows.input()->ref(*source), *rows.input());
}

}  // namespace

std::optional<plan::Join::Temporal> bind_as_of(const syntax::Expression& time, const Relation& left,
                                               const Relation& versions, const Span& span,
                                               const Context& context) {
  const ExprPtr value =
      ExpressionBinder{context, left.scope, {.name = "FOR SYSTEM_TIME AS OF", .allows_subqueries = false}}
          .bind(time);
  if (is_processing_time(*value, *left.plan)) return std::nullopt;
  if (context.settings().batch_mode)
    throw unsupported("FOR SYSTEM_TIME AS OF event time in batch mode", span);
  const auto column = plan::as_column(*value);
  const plan::TimeAttribute attribute = column ? left.plan->column(*column).time : plan::TimeAttribute::none;
  if (attribute != plan::TimeAttribute::event) {
    throw input_error("FOR SYSTEM_TIME AS OF needs the event time of the left side")
        .at(time.span)
        .hint("that is the column with a WATERMARK; a lookup join takes a PROCTIME() column");
  }

  const plan::Columns& columns = versions.plan->columns();
  const auto version_time = std::ranges::find(columns, plan::TimeAttribute::event, &plan::OutputColumn::time);
  if (version_time == columns.end() || versions.plan->unique_keys().empty()) {
    throw input_error("this is not a versioned table: it has no {}",
                      version_time == columns.end() ? "event time" : "primary key")
        .at(span)
        .hint("declare a PRIMARY KEY and a WATERMARK, or keep the last row of each key with ROW_NUMBER");
  }
  if (version_time->type.kind() != value->type().kind()) {
    throw input_error("the two event times must have one type, but are {} and {}", value->type().to_string(),
                      version_time->type.to_string())
        .at(time.span);
  }
  return plan::Join::Temporal{*column, static_cast<int>(version_time - columns.begin()), {}};
}

plan::UniqueKey versioned_key(const plan::Conditions& conditions, const Relation& left,
                              const Relation& versions, const Span& span) {
  const plan::JoinKey equalities = plan::find_key(conditions, left.plan->width());
  if (auto key = versions.plan->key_within(equalities.columns(&plan::KeyPart::right))) return *key;
  const std::string names = joined(versions.plan->unique_keys().front(), ", ", [&](int column) {
    return quote_identifier(versions.plan->column(column).name);
  });
  throw input_error("a temporal join must be on the whole primary key of the versioned table: {}", names)
      .at(span);
}

}  // namespace weir::binder
