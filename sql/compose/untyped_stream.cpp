#include "weir/detail/untyped_stream.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/wording.hpp"
#include "expressions/functions/registry.hpp"
#include "expressions/user/calls.hpp"
#include "sql/compose/parts.hpp"
#include "sql/extend/row_connectors.hpp"
#include "sql/planner/nodes/calc.hpp"
#include "sql/planner/nodes/process.hpp"
#include "sql/planner/nodes/scan.hpp"
#include "sql/planner/nodes/unnest.hpp"
#include "sql/planner/nodes/write.hpp"
#include "sql/session/workspace.hpp"

namespace weir::detail {
namespace {

using Parts = UntypedStream::Parts;

Schema row_columns(const Parts& stream) {
  Schema columns = plan::schema_of(stream.plan->columns());
  columns.resize(stream.width);
  return columns;
}

/// `step` is the method that the user gave the function to.
ExprPtr call_on_rows(const Parts& stream, std::string_view step, RowFunction function) {
  const Schema columns = row_columns(stream);
  std::vector<ExprPtr> arguments = stream.plan->refs();
  arguments.resize(stream.width);
  return user_call({.parameters = types_of(columns),
                    .result = std::move(function.result),
                    .loop = std::move(function.loop)},
                   std::move(arguments), stream.pipeline->numbered(step),
                   fmt::format("`{}` on rows of ({})", step, joined(columns, ", ", &Field::name)));
}

ExprPtr value_in_rows(const Parts& stream, std::string_view step, Selector selector) {
  if (const int* column = std::get_if<int>(&selector)) return stream.plan->ref(*column);
  return call_on_rows(stream, step, std::get<RowFunction>(std::move(selector)));
}

}  // namespace

UntypedStream Parts::with_rows(std::vector<ExprPtr> values, const Schema& columns) const {
  Parts next{.pipeline = pipeline, .width = static_cast<int>(columns.size())};
  std::vector<std::string> names = names_of(columns);
  if (time) {
    next.time = next.width;
    values.push_back(plan->ref(*time));
    names.emplace_back("$time");
  }
  next.plan = plan::project(plan, std::move(values), std::move(names));
  return UntypedStream{std::move(next)};
}

UntypedStream::UntypedStream(Parts parts) : parts_{std::make_shared<const Parts>(std::move(parts))} {}

UntypedStream UntypedStream::map(RowFunction function) const {
  const ExprPtr row = call_on_rows(*parts_, "map", std::move(function));
  const Schema& columns = row->type().fields();
  std::vector<ExprPtr> values;
  values.reserve(columns.size());
  for (int field = 0; field < std::ssize(columns); ++field) values.push_back(field_ref(row, field));
  return parts_->with_rows(std::move(values), columns);
}

UntypedStream UntypedStream::filter(RowFunction function) const {
  Parts next = *parts_;
  next.plan = plan::filter(next.plan, {call_on_rows(*parts_, "filter", std::move(function))});
  return UntypedStream{std::move(next)};
}

UntypedStream UntypedStream::flat_map(RowFunction function) const {
  const Schema columns = function.result.element().fields();
  plan::ExtraColumns extra{parts_->plan};
  const UnnestSpec spec{extra.add(call_on_rows(*parts_, "flat_map", std::move(function)))};
  Parts lines = *parts_;
  lines.plan = std::make_shared<plan::Unnest>(extra.plan(), spec, plan::Origin{"flat_map"});
  const std::vector<ExprPtr> all = lines.plan->refs();
  return lines.with_rows({all.end() - std::ssize(columns), all.end()}, columns);
}

UntypedStream UntypedStream::with_event_time(Selector time, Millis delay) const {
  if (delay < 0) throw Error{"the delay of a watermark cannot be negative"};
  const ExprContext context = parts_->pipeline->workspace->with_state(
      [](const session::State& state) { return state.environment().expressions; });
  const ExprPtr instant = value_in_rows(*parts_, "with_event_time", std::move(time));
  const ExprPtr behind = literal(constant<int64_t>(Type::interval_millis().not_null(), delay));
  const Millis idle = context.settings.source_idle_timeout.value_or(0);

  plan::Scan::Table table = *parts_->plan->as<plan::Scan>()->table();
  table.watermark = {.time = instant,
                     .time_name = "$time",
                     .watermark = builtin_functions().resolve("-", {instant, behind}, context),
                     .timing = {.settle_after = context.settings.auto_watermark_interval,
                                .idle_after = idle > 0 ? std::optional{idle} : std::nullopt}};
  const auto scan = std::make_shared<plan::Scan>(std::move(table), false, parts_->plan->origin());
  return UntypedStream{{parts_->pipeline, scan, parts_->width, scan->time_column()}};
}

UntypedStream UntypedStream::key_by(Selector key) const {
  plan::ExtraColumns extra{parts_->plan};
  Parts next = *parts_;
  next.key = extra.add(value_in_rows(*parts_, "key_by", std::move(key)));
  next.plan = extra.plan();
  return UntypedStream{std::move(next)};
}

UntypedStream UntypedStream::process(std::string_view name, KeyedLogicType logic,
                                     const RowShape& output) const {
  const std::string words = parts_->pipeline->take_name("custom operator", name);
  if (parts_->plan->updates() && !logic.takes_updates) {
    throw input_error("{} only accepts inserts, but its stream makes updates", words)
        .hint("let its `on_row` take a `const weir::Change<Row>&`");
  }
  ProcessSpec spec{.words = words,
                   .logic = std::move(logic),
                   .row = plan::column_range(0, parts_->width),
                   .key = *parts_->key,
                   .time = parts_->time};
  const auto width = static_cast<int>(output.columns.size());
  return UntypedStream{
      {parts_->pipeline,
       std::make_shared<plan::Process>(parts_->plan, std::move(spec), output.columns, plan::Origin{words}),
       width, parts_->time ? std::optional{width} : std::nullopt}};
}

void UntypedStream::sink(std::string_view name, const RowSink& sink) const {
  const std::string words = parts_->pipeline->take_name("sink", name);
  if (parts_->plan->updates() && !sink.takes_updates) {
    throw input_error("{} only accepts inserts, but its stream makes updates", words)
        .hint("let it take a `const weir::Change<Row>&`");
  }
  plan::Write::Target target{.sink = extend::table_sink(sink, sink.shape.columns, words)};
  parts_->pipeline->sinks.push_back(std::make_shared<plan::Write>(
      plan::pick(parts_->plan, plan::column_range(0, parts_->width)),
      std::make_shared<const plan::Write::Target>(std::move(target)), plan::Origin{words}));
}

void UntypedStream::as_table(std::string name, std::optional<std::string> time_column) const {
  std::vector<std::string> names = names_of(row_columns(*parts_));
  std::vector<ExprPtr> columns = parts_->plan->refs();
  columns.resize(parts_->width);
  if (time_column) {
    if (!parts_->time) throw input_error("the stream of table `{}` has no event time", name);
    if (std::ranges::count(names, *time_column) > 0)
      throw input_error("the rows of table `{}` already have a column `{}`", name, *time_column);
    names.push_back(std::move(*time_column));
    columns.push_back(parts_->plan->ref(*parts_->time));
  }
  catalog::View view{.stream = plan::project(parts_->plan, std::move(columns), std::move(names))};
  parts_->pipeline->workspace->with_state([&](session::State& state) {
    state.catalog.add({{state.catalog.current(), std::move(name)}, std::move(view)},
                      catalog::Lifetime::temporary);
  });
}

}  // namespace weir::detail
