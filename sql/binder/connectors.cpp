#include "sql/binder/connectors.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/name_index.hpp"
#include "core/secrets.hpp"
#include "core/sql_text.hpp"
#include "core/wording.hpp"

namespace weir::binder {
namespace {

struct WatermarkOptions {
  bool on_event = false;
  std::optional<Duration> idle_timeout;
  Options alignment;

  void declare(OptionTable& table) {
    table.add("scan.watermark.emit.strategy", on_event, {{"on-periodic", false}, {"on-event", true}})
        .doc("`on-event` sends the exact watermark after each row, so rows that share a time can be late.");
    table.add("scan.watermark.idle-timeout", idle_timeout)
        .doc("How long a split may be silent before it stops holding the watermark back.");
    table.add_group("scan.watermark.alignment.", alignment)
        .doc("Accepted, with no effect: readers prefer the split that is furthest behind.");
  }
};

/// `Options` is a list, so filling it takes the square of its length.
constexpr size_t most_options = 20'000;

std::vector<int> positions_of(std::span<const syntax::Identifier> names, const Schema& columns) {
  const NameIndex index{columns, &Field::name};
  std::vector<int> positions;
  for (const syntax::Identifier& name : names)
    positions.push_back(static_cast<int>(index.find(name.text).value()));
  return positions;
}

/// Only a connector sees the values of variables: the catalog and the plan keep the references.
TableSpec with_environment(const TableSpec& written, const Connector& connector,
                           const Environment& environment) {
  TableSpec spec = written;
  for (const Option& option : written.options) {
    try {
      spec.options.set(
          {option.key, expand_environment(environment.option_value(connector.name, option)), option.span});
    } catch (Error& error) {
      throw std::move(error).at(option.span);
    }
  }
  return spec;
}

}  // namespace

ConnectedTable::ConnectedTable(const catalog::Relation& relation, std::span<const syntax::Hint> hints,
                               Span use, const Context& context)
    : environment_{&context.environment()}, use_{std::move(use)} {
  const catalog::Table& table = *relation.table();
  const catalog::Path& path = relation.path;
  const std::string database =
      quote_identifier(path.database.catalog) + "." + quote_identifier(path.database.name);
  identity_ = database + "." + quote_identifier(path.name);
  spec_ = {.name = path.name,
           .zone = context.settings().zone,
           .batch_mode = context.settings().batch_mode,
           .formats = environment_->formats,
           .settings = environment_->given_settings,
           .database = database};
  for (const syntax::Column& column : table.columns) {
    if (column.kind == syntax::Column::Kind::physical)
      spec_.columns.push_back({column.name.text, column.type});
  }
  if (table.primary_key) spec_.primary_key = positions_of(table.primary_key->columns, spec_.columns);
  spec_.partition_key = positions_of(table.partition_keys, spec_.columns);

  const auto set = [&](const syntax::Option& written) {
    Option option{written.key, written.value, written.key_span.through(written.value_span)};
    if (option.key == "connector") {
      connector_ = std::move(option);
    } else {
      (option.key.starts_with("scan.watermark.") ? watermark_options_ : spec_.options).set(std::move(option));
    }
  };
  size_t given = table.options.size();
  for (const syntax::Hint& hint : hints) given += hint.options.size();
  if (given > most_options)
    throw input_error("table `{}` has more than {} options", path.name, most_options).at(use_);
  std::ranges::for_each(table.options, set);
  for (const syntax::Hint& hint : hints) {
    if (hint.name.text != "OPTIONS")
      throw unsupported(fmt::format("the table hint {}", hint.name.text), hint.name.span);
    for (const syntax::Option& option : hint.options) {
      set(option);
      identity_ += fmt::format(" {}={}", quote_literal(option.key),
                               quote_literal(shown_value(option.key, option.value)));
    }
  }
}

template <class Side>
Side ConnectedTable::open(std::function<Side(const TableSpec&)> Connector::* side,
                          std::string_view verb) const {
  try {
    if (!connector_) throw Error{"it has no 'connector' option"};
    const Connector& connector = environment_->find_connector(*connector_);
    if (!(connector.*side)) throw input_error("the '{}' connector cannot be {}", connector.name, verb);
    return (connector.*side)(with_environment(spec_, connector, *environment_));
  } catch (Error& error) {
    throw std::move(error).within(origin().words).at(use_);
  }
}

TableSource ConnectedTable::source() const { return open(&Connector::source, "read"); }

TableSink ConnectedTable::sink() const { return open(&Connector::sink, "written"); }

EventTime ConnectedTable::timing() const {
  const auto options = read_options<WatermarkOptions>(watermark_options_);
  const Settings& settings = environment_->expressions.settings;
  const Millis idle =
      options.idle_timeout ? options.idle_timeout->millis : settings.source_idle_timeout.value_or(0);
  return {.exact = options.on_event,
          .settle_after = settings.auto_watermark_interval,
          .idle_after = idle > 0 ? std::optional{idle} : std::nullopt};
}

const Field& find_metadata(const syntax::Column& column, const Schema& available, std::string_view verb) {
  const std::string key = column.metadata_key.value_or(column.name.text);
  const auto found = std::ranges::find(available, key, &Field::name);
  if (found != available.end()) return *found;
  const std::string known = joined(names_of(available), ", ", quote_literal);
  throw input_error("this table has no metadata '{}' that can be {}", key, verb)
      .at(column.name.span)
      .hint(known.empty() ? "" : "it has " + known);
}

std::string watermark_options_reference() { return options_reference<WatermarkOptions>(); }

}  // namespace weir::binder
