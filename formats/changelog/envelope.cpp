#include "formats/changelog/envelope.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/regex.hpp"
#include "formats/changelog/images.hpp"
#include "formats/changelog/metadata.hpp"
#include "formats/dead_records.hpp"
#include "formats/json/decoder.hpp"
#include "formats/text/conversion.hpp"

namespace weir {
namespace {

/// The fields of an envelope that come first, in this order.
enum Slot : uint8_t { operation_slot, current_slot, old_slot };

size_t index_of(const Schema& fields, std::string_view name) {
  return std::ranges::find(fields, name, &Field::name) - fields.begin();
}

/// Reads envelopes as ordinary JSON records, and picks the changes out of the resulting columns.
class Unwrapper {
public:
  Unwrapper(Envelope envelope, Schema columns, EnvelopeOptions options, ScanRequest request)
      : envelope_{std::move(envelope)},
        columns_{std::move(columns)},
        options_{std::move(options)},
        request_{std::move(request)} {
    const Type image = envelope_.has_many_rows ? Type::array(Type::row(columns_)) : Type::row(columns_);
    add_field(envelope_.operation_field, Type::string());
    add_field(envelope_.current_field, image, request_.columns);
    if (!envelope_.old_field.empty()) add_field(envelope_.old_field, image, request_.columns);
    for (const auto& filter : options_.filters) add_field(filter.field, Type::string());
    for (const Field& wanted : request_.metadata) {
      metadata_.push_back(*std::ranges::find(envelope_.metadata, wanted.name, &Envelope::Metadata::key));
      add_field(metadata_.back().field, field_type_of(metadata_.back()));
    }
  }

  /// What the JSON decoder is to read.
  JsonDecoding decoding() const {
    JsonDecoding decoding{.fields = fields_,
                          .use = use_,
                          .options = static_cast<const JsonOptions&>(options_),
                          .overflow_is_null = request_.overflow_is_null};
    if (is_payload()) {
      const bool reads_schema = index_of(fields_, "schema") < fields_.size();
      decoding.fields = {{options_.payload_field, Type::row(fields_)}, {"schema", Type::string()}};
      decoding.use = {.fields = {use_, {.used = reads_schema}}};
    }
    return decoding;
  }

  RecordFilter make_filter() const {
    std::vector<std::pair<size_t, std::shared_ptr<Regex>>> patterns;
    patterns.reserve(options_.filters.size());
    for (const auto& [field, pattern] : options_.filters) {
      patterns.emplace_back(index_of(fields_, field), std::make_shared<Regex>(pattern));
    }
    return [patterns](const CellColumn& record, RowIndex row) {
      return std::ranges::all_of(patterns, [&](const auto& filter) {
        const std::span<const Cell> cells = record.children()[filter.first].cells();
        return !cells.empty() && cells.back().row == row && filter.second->matches(cells.back().text());
      });
    };
  }

  DecodedMessages unwrap(const CellTable& table, std::vector<Column> fields, const DecodeInput& input) const {
    const CellColumn& cells = is_payload() ? table.root().children().front() : table.root();
    if (is_payload()) fields = payload_of(fields);
    const size_t old = envelope_.old_field.empty() ? current_slot : old_slot;
    Images images{{fields[current_slot], cells.children()[current_slot], table.size()},
                  {fields[old], cells.children()[old], table.size()},
                  envelope_.old_is_partial};

    std::vector<ChangeKind> kinds;
    std::vector<RowIndex> records;
    for (RowIndex record = 0; record < table.size(); ++record) {
      try {
        pick_changes(operation_of(fields[operation_slot], record), record, images, kinds);
        records.resize(kinds.size(), record);
      } catch (Error& error) {
        reject_record(std::move(error), table.origins()[record], options_.ignore_parse_errors, input);
      }
    }

    std::vector<Column> columns = images.picked_columns();
    for (const Envelope::Metadata& metadata : metadata_) {
      columns.push_back(metadata_column(metadata, fields[index_of(fields_, metadata.field)], records));
    }
    for (RowIndex& record : records) record = table.origins()[record];
    const Selection rows = Selection::all(static_cast<RowIndex>(kinds.size()));
    return {Batch{std::move(columns), rows, std::move(kinds)}, std::move(records)};
  }

private:
  bool is_payload() const { return !options_.payload_field.empty(); }

  void add_field(const std::string& name, Type type, FieldUse use = {}) {
    if (index_of(fields_, name) < fields_.size()) return;
    fields_.push_back({name, std::move(type)});
    use_.fields.push_back(std::move(use));
  }

  std::vector<Column> payload_of(const std::vector<Column>& record) const {
    std::vector<Column> fields{record.front().children().begin(), record.front().children().end()};
    if (const size_t schema = index_of(fields_, "schema"); schema < fields.size())
      fields[schema] = record.back();
    return fields;
  }

  const Envelope::Operation& operation_of(const Column& names, RowIndex record) const {
    if (names.is_null(record)) {
      throw input_error("the record has no `{}`", envelope_.operation_field)
          .hint(envelope_.missing_operation_hint);
    }
    const std::string_view name = names.at<StringRef>(record).view();
    const auto found = std::ranges::find(envelope_.operations, name, &Envelope::Operation::name);
    if (found == envelope_.operations.end()) {
      throw input_error("unknown `{}` {}", envelope_.operation_field, quoted_excerpt(name));
    }
    return *found;
  }

  /// Picks all of a record's changes, or throws and picks none.
  void pick_changes(const Envelope::Operation& operation, RowIndex record, Images& images,
                    std::vector<ChangeKind>& kinds) const {
    if (operation.changes.empty()) return;
    const std::optional<RowIndex> rows = images.count(operation.changes.back().image, record);
    for (const auto& [kind, image] : operation.changes) {
      const std::optional<RowIndex> count = images.count(image, record);
      if (count && (!rows || count == rows)) continue;
      const bool is_old = image == Envelope::Image::old;
      throw input_error("the operation `{}` lacks its row in `{}`", operation.name,
                        is_old ? envelope_.old_field : envelope_.current_field)
          .hint(is_old ? envelope_.missing_old_hint : "");
    }
    for (RowIndex index = 0; index < *rows; ++index) {
      for (const auto& [kind, image] : operation.changes) {
        images.pick(image, record, index);
        kinds.push_back(kind);
      }
    }
  }

  Envelope envelope_;
  Schema columns_;
  EnvelopeOptions options_;
  ScanRequest request_;
  Schema fields_;
  FieldUse use_;
  std::vector<Envelope::Metadata> metadata_;
};

}  // namespace

DecodingFormat envelope_decoding(const Envelope& envelope, const Schema& columns,
                                 const EnvelopeOptions& options) {
  require_text_types(columns, "json");
  for (const auto& filter : options.filters) Regex{filter.pattern}.require_valid();
  DecodingFormat format{.changes = ChangeSet::all()};
  for (const Envelope::Metadata& metadata : envelope.metadata)
    format.metadata.push_back({metadata.key, metadata.type});
  format.make_decoder = [=](const ScanRequest& request) {
    const auto unwrapper = std::make_shared<const Unwrapper>(envelope, columns, options, request);
    JsonDecoding decoding = unwrapper->decoding();
    decoding.unwrap = std::bind_front(&Unwrapper::unwrap, unwrapper);
    if (!options.filters.empty()) decoding.make_filter = std::bind_front(&Unwrapper::make_filter, unwrapper);
    return make_json_decoder(std::move(decoding));
  };
  return format;
}

}  // namespace weir
