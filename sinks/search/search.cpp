#include "sinks/search/search.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "sinks/search/document_store.hpp"

namespace weir {
namespace {

/// The server merges objects member by member, and replaces arrays whole.
bool has_varying_members(const Field& field) {
  const Type& type = field.type;
  if (type.is(TypeKind::row)) return std::ranges::any_of(type.fields(), has_varying_members);
  return type.is(TypeKind::map) || type.is(TypeKind::multiset);
}

search::DocumentFormat document_format(const TableSpec& table, const FormatChoice& choice) {
  const bool is_json = choice.name == "json";
  const bool may_omit_fields = choice.options.find("encode.ignore-null-fields") != nullptr;
  return {
      .encoder = table.formats->encoding(choice, table.columns).encoder,
      .is_json = is_json,
      .overwrites = is_json && !may_omit_fields && std::ranges::none_of(table.columns, has_varying_members)};
}

search::IndexPattern index_pattern(const TableSpec& table, const std::string& index) {
  try {
    return {index, table};
  } catch (Error& error) {
    throw std::move(error)
        .within(fmt::format("'index' cannot be {}", quoted_excerpt(index)))
        .at(table.options.find("index")->span);
  }
}

TableSink search_sink(const std::string& product, const TableSpec& table) {
  const search::SearchOptions options = search::read_search_options(table.options);
  const search::IndexPattern index = index_pattern(table, options.index);
  const search::DocumentNamer namer{table, index, options.key_delimiter};
  const search::DocumentFormat format = document_format(table, options.format.value_or(FormatChoice{}));

  // What tells documents apart, for the log of what a resumed job must undo.
  std::vector<int> key = table.primary_key;
  if (const auto column = index.column(); column && !key.empty()) key.push_back(*column);

  const auto write = [product, options, namer, format, key](const WriteRequest& request) {
    return Sink{[product, options, namer, format, key,
                 changes = request.changes](const TaskContext& context) {
      search::BulkClient client{
          search::Hosts{product, options.server, static_cast<size_t>(context.partition)}, options.bulk,
          context.notify};
      auto store = std::make_unique<search::DocumentStore>(namer, format, std::move(client), context.clock);
      return std::make_unique<KeyedWriter>(std::move(store), key, FlushLimits{}, changes, Netting::by_store);
    }};
  };
  return {.accepts = key.empty() || index.follows_clock() ? ChangeSet::inserts() : ChangeSet::upserts(),
          .parallelism = options.parallelism,
          .write = write};
}

}  // namespace

TableSink elasticsearch_sink(const TableSpec& table) { return search_sink("Elasticsearch", table); }

TableSink opensearch_sink(const TableSpec& table) { return search_sink("OpenSearch", table); }

std::string search_options_reference() { return options_reference<search::SearchOptions>(); }

}  // namespace weir
