#include <fmt/core.h>

#include "core/calendar.hpp"
#include "formats/built_in.hpp"
#include "formats/changelog/envelope.hpp"
#include "formats/json/encoder.hpp"
#include "formats/text/conversion.hpp"

namespace weir {
namespace {

using Image = Envelope::Image;
using Change = Envelope::Change;

constexpr Change insert{ChangeKind::insert, Image::current};
constexpr Change retract_old{ChangeKind::update_before, Image::old};
constexpr Change revise{ChangeKind::update_after, Image::current};
constexpr Change remove{ChangeKind::remove, Image::current};

Type instant() { return Type::timestamp_ltz(3); }

/// For formats that write an update as a delete and an insert.
Wrappings wrappings_of(const Wrapping& added, const Wrapping& removed) {
  return {added, removed, added, removed};
}

struct Debezium : EnvelopeOptions {
  bool schema_include = false;

  void declare(OptionTable& table) {
    declare_shared(table);
    table.add("schema-include", schema_include)
        .doc("Records have a `schema` and a `payload`. For reading only.");
  }

  Envelope envelope() {
    if (schema_include) payload_field = "payload";
    return {
        .operation_field = "op",
        .operations = {{"c", {insert}},
                       {"r", {insert}},
                       {"u", {retract_old, revise}},
                       {"d", {{ChangeKind::remove, Image::old}}}},
        .current_field = "after",
        .old_field = "before",
        .missing_operation_hint = "'debezium-json.schema-include' must say whether records have a `payload`",
        .missing_old_hint = "in PostgreSQL, set the table's REPLICA IDENTITY to FULL",
        .metadata = {{"schema", Type::string(), "schema"},
                     {"ingestion-timestamp", instant(), "ts_ms"},
                     {"source.timestamp", instant(), "source", "ts_ms"},
                     {"source.database", Type::string(), "source", "db"},
                     {"source.schema", Type::string(), "source", "schema"},
                     {"source.table", Type::string(), "source", "table"},
                     {"source.properties", Type::map(Type::string(), Type::string()), "source"}}};
  }

  Wrappings wrappings() const {
    if (schema_include) throw Error{"'debezium-json.schema-include' cannot be written"};
    if (omit_null_fields)
      return wrappings_of({R"({"after":)", R"(,"op":"c"})"}, {R"({"before":)", R"(,"op":"d"})"});
    return wrappings_of({R"({"before":null,"after":)", R"(,"op":"c"})"},
                        {R"({"before":)", R"(,"after":null,"op":"d"})"});
  }
};

struct Canal : EnvelopeOptions {
  void declare(OptionTable& table) {
    declare_shared(table);
    for (const std::string field : {"database", "table"}) {
      const auto add_filter = [this, field](std::string_view pattern) {
        filters.push_back({field, std::string{pattern}});
      };
      table.add_custom(field + ".include", "", add_filter)
          .doc(fmt::format("Read only records whose whole `{}` matches this regular expression.", field));
    }
  }

  static Envelope envelope() {
    return {.operation_field = "type",
            .operations = {{"INSERT", {insert}},
                           {"UPDATE", {retract_old, revise}},
                           {"DELETE", {remove}},
                           {"CREATE", {}}},
            .current_field = "data",
            .old_field = "old",
            .has_many_rows = true,
            .old_is_partial = true,
            .metadata = {{"database", Type::string(), "database"},
                         {"table", Type::string(), "table"},
                         {"sql-type", Type::map(Type::string(), Type::integer()), "sqlType"},
                         {"pk-names", Type::array(Type::string()), "pkNames"},
                         {"ingestion-timestamp", instant(), "ts"},
                         {"event-timestamp", instant(), "es"}}};
  }

  static Wrappings wrappings() {
    return wrappings_of({R"({"data":[)", R"(],"type":"INSERT"})"}, {R"({"data":[)", R"(],"type":"DELETE"})"});
  }
};

struct Maxwell : EnvelopeOptions {
  void declare(OptionTable& table) { declare_shared(table); }

  static Envelope envelope() {
    return {.operation_field = "type",
            .operations = {{"insert", {insert}}, {"update", {retract_old, revise}}, {"delete", {remove}}},
            .current_field = "data",
            .old_field = "old",
            .old_is_partial = true,
            .metadata = {
                {"database", Type::string(), "database"},
                {"table", Type::string(), "table"},
                {"primary-key-columns", Type::array(Type::string()), "primary_key_columns"},
                {.key = "ingestion-timestamp", .type = instant(), .field = "ts", .unit = millis_per_second}}};
  }

  static Wrappings wrappings() {
    return wrappings_of({R"({"data":)", R"(,"type":"insert"})"}, {R"({"data":)", R"(,"type":"delete"})"});
  }
};

struct Changelog : EnvelopeOptions {
  static constexpr std::array kinds{ChangeKind::insert, ChangeKind::update_before, ChangeKind::update_after,
                                    ChangeKind::remove};

  void declare(OptionTable& table) { declare_shared(table); }

  static Envelope envelope() {
    Envelope envelope{.operation_field = "op", .current_field = "data"};
    for (const ChangeKind kind : kinds)
      envelope.operations.push_back({symbol_of(kind), {{kind, Image::current}}});
    return envelope;
  }

  static Wrappings wrappings() {
    Wrappings wrappings;
    for (const ChangeKind kind : kinds) {
      wrappings[static_cast<size_t>(kind)] = {R"({"data":)", fmt::format(R"(,"op":"{}"}})", symbol_of(kind))};
    }
    return wrappings;
  }
};

template <class Dialect>
Format format_of(const std::string& name) {
  const auto decoding = [](const Schema& columns, const Options& given) {
    auto dialect = read_options<Dialect>(given);
    const Envelope envelope = dialect.envelope();
    return envelope_decoding(envelope, columns, dialect);
  };
  const auto encoding = [](const Schema& columns, const Options& given) {
    require_text_types(columns, "json");
    const auto dialect = read_options<Dialect>(given);
    return EncodingFormat{ChangeSet::all(), make_json_encoder(columns, dialect, dialect.wrappings())};
  };
  return {name, decoding, encoding, options_reference<Dialect>(name + '.')};
}

}  // namespace

Format debezium_json_format() { return format_of<Debezium>("debezium-json"); }
Format canal_json_format() { return format_of<Canal>("canal-json"); }
Format maxwell_json_format() { return format_of<Maxwell>("maxwell-json"); }
Format changelog_json_format() { return format_of<Changelog>("changelog-json"); }

}  // namespace weir
