#include "sources/hbase/scan.hpp"

#include <utility>

#include "clients/hbase/region_scanner.hpp"
#include "clients/hbase/values.hpp"
#include "core/big_endian.hpp"
#include "core/hex.hpp"
#include "core/reconnecting.hpp"
#include "core/wording.hpp"
#include "sources/hbase/row_decoder.hpp"

namespace weir::hbase {
namespace {

struct Plan {
  std::shared_ptr<const Table> table;
  KeyRange keys;
  std::vector<Family> families;
  RowDecoder decoder;
};

/// The bytes of strings are in the strings' order. Those of integers are good only for equality.
KeyRange keys_passing(const Table& table, std::span<const ColumnTest> tests) {
  using enum ColumnTest::Kind;
  const Type& type = table.key_column().type;
  KeyRange keys;
  for (const auto& [column, kind, value] : tests) {
    const bool bytes_tell = type.is_text() || (type.is_integer() && kind == equal);
    if (column != table.key() || !bytes_tell) continue;
    std::string key;
    append_value(key, type, value, 0);
    if (key.empty() || key.size() > max_key_size) continue;
    if (kind == less) keys.stop_before(key);
    if (kind == at_most || kind == equal) keys.stop_after(key);
    if (kind == at_least || kind == equal) keys.start_at(key);
    if (kind == greater) keys.start_after(key);
  }
  return keys;
}

/// A split's position is the keys that are still to be read.
std::string position_of(const KeyRange& keys) {
  std::string position;
  big_endian::append(position, keys.start.size(), sizeof(int32_t));
  return position + keys.start + keys.stop;
}

KeyRange keys_at(std::string_view position) {
  const std::string_view start = take_sized(position, sizeof(int32_t));
  return {std::string{start}, std::string{position}};
}

/// As HBase's shell shows it.
std::string shown(std::string_view key) {
  return joined(key, "", [](char byte) {
    return byte >= ' ' && byte <= '~' && byte != '\\' ? std::string{byte}
                                                      : std::string{"\\x"}.append(hex::upper(byte));
  });
}

class RegionEnumerator final : public SplitEnumerator {
public:
  explicit RegionEnumerator(std::shared_ptr<const Plan> plan) : plan_{std::move(plan)} {}

  // Only where regions start counts, so that no key is missed while one splits or merges.
  std::vector<Split> discover(Round) override {
    const Locator locator = plan_->table->locate();
    std::vector<Split> splits;
    const auto add = [&](const KeyRange& keys) {
      if (!keys.empty()) splits.push_back({"rows from '" + shown(keys.start) + "'", position_of(keys)});
    };
    KeyRange rest = plan_->keys;
    for (const Region& region : locator.regions()) {
      if (region.keys.start.empty()) continue;
      KeyRange before = rest;
      before.stop_before(region.keys.start);
      add(before);
      rest.start_at(region.keys.start);
    }
    add(rest);
    return splits;
  }

private:
  std::shared_ptr<const Plan> plan_;
};

class RangeReader final : public SplitReader {
public:
  RangeReader(std::shared_ptr<const Plan> plan, KeyRange keys, Reconnecting<Locator>& locator,
              RowIndex max_rows)
      : plan_{std::move(plan)}, unread_{std::move(keys)}, locator_{locator}, max_rows_{max_rows} {}

  std::optional<Chunk> fetch() override {
    Chunk chunk{.ends_split = unread_.empty()};
    if (!chunk.ends_split)
      locator_.run([&](Locator& locator) { locator.follow_regions([&] { chunk = read_on(locator); }); });
    chunk.position = position_of(unread_);
    return chunk;
  }

private:
  struct Page {
    std::string cells;
    std::vector<std::string_view> rows;
  };

  /// A scanner that fails is dropped, and the next one starts after the last whole row.
  Chunk read_on(const Locator& locator) {
    std::unique_ptr<RegionScanner> scanner = scanner_ ? std::move(scanner_) : open_scanner(locator);
    const auto page = std::make_shared<Page>();
    page->cells = scanner->next();
    page->rows = rows_of(page->cells);

    Chunk chunk;
    if (!page->rows.empty()) {
      unread_.start_after(key_of(page->rows.back()));
      chunk.decode = [plan = plan_, page] { return plan->decoder.decode(page->rows); };
    }
    if (scanner->at_end()) {
      if (!region_stop_.empty()) unread_.start_at(region_stop_);
      chunk.ends_split = region_stop_.empty() || unread_.empty();
    } else {
      scanner_ = std::move(scanner);
    }
    return chunk;
  }

  std::unique_ptr<RegionScanner> open_scanner(const Locator& locator) {
    const Region& region = locator.region_of(unread_.start);
    region_stop_ = region.keys.stop;
    return std::make_unique<RegionScanner>(region, unread_, plan_->families, max_rows_, locator.timeout());
  }

  std::shared_ptr<const Plan> plan_;
  KeyRange unread_;
  Reconnecting<Locator>& locator_;
  RowIndex max_rows_;
  std::unique_ptr<RegionScanner> scanner_;
  std::string region_stop_;
};

class TableReader final : public SourceReader {
public:
  TableReader(const std::shared_ptr<const Plan>& plan, const TaskContext& context)
      : plan_{plan},
        locator_{[table = plan->table] { return std::make_unique<Locator>(table->locate()); },
                 {RetryPolicy::outlasting_a_restart, context.notify}},
        max_rows_{context.max_rows} {}

  std::unique_ptr<SplitReader> open(const Split& split) override {
    return std::make_unique<RangeReader>(plan_, keys_at(split.position), locator_, max_rows_);
  }

private:
  std::shared_ptr<const Plan> plan_;
  Reconnecting<Locator> locator_;
  RowIndex max_rows_;
};

}  // namespace

Source scan(std::shared_ptr<const Table> table, const ScanRequest& request) {
  const auto plan = std::make_shared<const Plan>(
      Plan{table, keys_passing(*table, request.tests), table->families(request.columns),
           RowDecoder{std::move(table), request.columns, request.overflow_is_null}});
  return {.make_enumerator = [plan](const TaskContext&) { return std::make_unique<RegionEnumerator>(plan); },
          .make_reader =
              [plan](const TaskContext& context) { return std::make_unique<TableReader>(plan, context); },
          .blocks = true};
}

}  // namespace weir::hbase
