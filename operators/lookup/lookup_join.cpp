#include "operators/lookup/lookup_join.hpp"

#include <algorithm>

#include "core/reconnecting.hpp"
#include "expressions/evaluator.hpp"
#include "operators/lookup/lookup_cache.hpp"
#include "state/row_codec.hpp"

namespace weir {
namespace {

using Answer = LookupCache::Answer;

Batch widened(const Batch& batch, const std::vector<Column>& more) {
  std::vector<Column> columns{batch.columns().begin(), batch.columns().end()};
  columns.insert(columns.end(), more.begin(), more.end());
  return batch.with_columns(std::move(columns));
}

/// The answers for one batch, each of which is fetched once.
struct Answers {
  std::vector<Answer> distinct;
  /// For each row of the batch in turn, its place in `distinct`.
  std::vector<size_t> places;
};

class LookupJoin final : public Operator {
public:
  LookupJoin(const TaskContext& context, const LookupJoinSpec& spec)
      : types_{spec.types},
        outer_{spec.outer},
        max_rows_{context.max_rows},
        clock_{context.clock},
        key_{spec.key},
        conditions_{spec.conditions},
        outputs_{spec.outputs},
        client_{[table = spec.table, request = spec.request] { return table->connect(request); },
                {spec.table->max_retries, context.notify}} {
    for (const ExprPtr& output : spec.outputs) padding_.push_back(Column::null(output->type()));
    if (spec.table->cache) cache_.emplace(*spec.table->cache);
  }

  Output on_changes(Port /*port*/, Batch batch) override {
    const Answers answers = look_up(batch);
    RowIndex first = 0;
    for (RowIndex position = 0; position < batch.size(); ++position) {
      const RowIndex row = batch.rows()[position];
      for (const std::string& found : *answers.distinct[answers.places[position]]) {
        finders_.push_back(row);
        found_.append(found);
        found_.end_row();
      }
      const bool is_full = finders_.size() >= max_rows_ && batch.kind(row) != ChangeKind::update_before;
      if (!is_full && position + 1 < batch.size()) continue;
      co_yield join(batch.slice(first, position + 1 - first));
      first = position + 1;
    }
  }

private:
  Answers look_up(const Batch& batch) {
    const Batch keys{key_.evaluate(batch), batch.rows()};
    const PackedRows& packed = key_packer_.pack(keys);
    const Millis now = clock_->now();
    Answers answers;
    std::unordered_map<std::string_view, size_t> places;
    std::vector<RowIndex> unknown;
    for (RowIndex position = 0; position < keys.size(); ++position) {
      const auto [place, is_new] = places.try_emplace(packed[position], places.size());
      answers.places.push_back(place->second);
      if (!is_new) continue;
      const auto is_null = [&](const Column& part) { return part.is_null(keys.rows()[position]); };
      Answer known = std::ranges::any_of(keys.columns(), is_null) ? nothing_ : nullptr;
      if (!known && cache_) known = cache_->find(packed[position], now);
      if (!known) unknown.push_back(position);
      answers.distinct.push_back(std::move(known));
    }
    if (unknown.empty()) return answers;

    auto fetched = fetch(keys, unknown);
    for (size_t i = 0; i < unknown.size(); ++i) {
      Answer& answer = answers.distinct[answers.places[unknown[i]]];
      answer = std::make_shared<const std::vector<std::string>>(std::move(fetched[i]));
      if (cache_) cache_->add(packed[unknown[i]], answer, now);
    }
    return answers;
  }

  /// The packed rows that the key at each of `positions` finds.
  std::vector<std::vector<std::string>> fetch(const Batch& keys, std::vector<RowIndex> positions) {
    for (RowIndex& position : positions) position = keys.rows()[position];
    const Batch wanted = keys.gather(positions);
    const LookupClient::Found found = client_.run([&](LookupClient& client) { return client.find(wanted); });
    std::vector<std::vector<std::string>> rows(wanted.size());
    if (found.keys.empty()) return rows;
    const PackedRows& packed = row_packer_.pack(found.rows);
    for (size_t i = 0; i < found.keys.size(); ++i) rows[found.keys[i]].emplace_back(packed[i]);
    return rows;
  }

  /// Takes the pairs that have been gathered for the rows of `piece`.
  Batch join(const Batch& piece) {
    Batch pairs;
    if (!finders_.empty()) {
      pairs = widened(piece.gather(finders_), unpack_rows(types_, found_));
      pairs = pairs.select(conditions_.matching_rows(pairs));
    }
    std::vector<RowIndex> left;
    std::vector<RowIndex> right;
    auto pair = pairs.rows().begin();
    for (const RowIndex row : piece.rows()) {
      for (; pair != pairs.rows().end() && finders_[*pair] == row; ++pair) {
        left.push_back(row);
        right.push_back(*pair);
      }
      if (outer_ && (left.empty() || left.back() != row)) {
        left.push_back(row);
        right.push_back(no_row);
      }
    }
    finders_.clear();
    found_.clear();
    if (left.empty()) return {};

    std::vector<Column> added = pairs.empty() ? padding_ : outputs_.evaluate(pairs);
    for (Column& column : added) column = column.gather(right);
    return widened(piece.gather(left), added);
  }

  std::vector<Type> types_;
  bool outer_;
  RowIndex max_rows_;
  std::shared_ptr<const Clock> clock_;
  Evaluator key_;
  Evaluator conditions_;
  Evaluator outputs_;
  std::vector<Column> padding_;
  Reconnecting<LookupClient> client_;
  std::optional<LookupCache> cache_;
  Answer nothing_ = std::make_shared<const std::vector<std::string>>();

  RowPacker key_packer_;
  RowPacker row_packer_;
  /// Pairs of a row of the input and one of the table, before the conditions.
  std::vector<RowIndex> finders_;
  PackedRows found_;
};

}  // namespace

OperatorFactory make_lookup_join(LookupJoinSpec spec) {
  return [spec = std::move(spec)](const TaskContext& context) {
    return std::make_unique<LookupJoin>(context, spec);
  };
}

}  // namespace weir
