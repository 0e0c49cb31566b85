#include "sinks/search/document_store.hpp"

#include <algorithm>
#include <ranges>

#include "core/errors.hpp"

namespace weir::search {

using Verb = Actions::Verb;

DocumentStore::DocumentStore(DocumentNamer namer, DocumentFormat format, BulkClient client,
                             std::shared_ptr<const Clock> clock)
    : namer_{std::move(namer)},
      format_{std::move(format)},
      client_{std::move(client)},
      clock_{std::move(clock)} {}

void DocumentStore::apply(const Batch& changes) {
  std::vector<Change> list = with_targets(changes);
  if (namer_.gives_ids()) drop_superseded(list, changes);

  std::vector<RowIndex> written;
  for (const Change& change : list) {
    if (!is_retraction(changes.kind(change.row))) written.push_back(change.row);
  }
  if (!written.empty()) format_.encoder->encode(changes.select(Selection{std::move(written)}), encoded_);

  Actions actions;
  size_t next = 0;
  for (const auto& [row, target] : list) {
    if (is_retraction(changes.kind(row))) {
      actions.add(Verb::remove, target);
    } else if (const std::string_view text = document(encoded_.message(next++)); namer_.gives_ids()) {
      // `doc_as_upsert` is shorter, but is not supported on an index with an ingest pipeline.
      actions.add(Verb::update, target, {R"({"doc":)", text, R"(,"upsert":)", text, "}"});
    } else {
      actions.add(Verb::index, target, {text});
    }
  }
  client_.write(actions);
}

// An update that changes nothing shows the document. Unlike a get, it needs no right to read, and follows an
// alias to the index that is written.
std::string DocumentStore::read_prior(const Batch& changes) {
  Actions questions;
  for (const Change& change : with_targets(changes))
    questions.add(Verb::update, change.target, {R"({"doc":{},"_source":true})"});
  Actions prior;
  client_.inspect(questions, [&](size_t question, const JsonValue* source) {
    if (source == nullptr) {
      prior.add(Verb::remove, questions.target(question));
    } else {
      prior.add(Verb::index, questions.target(question), {on_one_line(*source)});
    }
  });
  return prior.text();
}

std::vector<DocumentStore::Change> DocumentStore::with_targets(const Batch& changes) {
  targets_.clear();
  std::vector<size_t> bounds{0};
  for (const RowIndex row : changes.rows()) {
    namer_.append_target(targets_, changes, row, *clock_);
    bounds.push_back(targets_.size());
  }
  std::vector<Change> list;
  list.reserve(changes.size());
  for (RowIndex i = 0; i < changes.size(); ++i)
    list.push_back(
        {changes.rows()[i], std::string_view{targets_}.substr(bounds[i], bounds[i + 1] - bounds[i])});
  return list;
}

void DocumentStore::drop_superseded(std::vector<Change>& list, const Batch& changes) const {
  boost::unordered_flat_set<std::string_view, std::hash<std::string_view>> settled{list.size()};
  std::vector<Change> kept;
  for (const Change& change : std::views::reverse(list)) {
    if (settled.contains(change.target)) continue;
    kept.push_back(change);
    if (format_.overwrites || is_retraction(changes.kind(change.row))) settled.insert(change.target);
  }
  list.assign(kept.rbegin(), kept.rend());
}

std::string_view DocumentStore::document(const Message& encoded) {
  const std::string_view text = encoded.value_or("");
  if (format_.is_json) return text;
  const JsonValue* value = parser_.parse(text);
  if (value == nullptr || !value->is(JsonValue::Kind::object))
    throw input_error("a document must be a JSON object, but the format wrote {}", quoted_excerpt(text));
  return on_one_line(*value);
}

std::string_view DocumentStore::on_one_line(const JsonValue& value) {
  writer_.clear();
  writer_.append(value);
  return writer_.text();
}

}  // namespace weir::search
