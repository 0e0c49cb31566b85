#include "sources/hbase/hbase.hpp"

#include "clients/hbase/client.hpp"
#include "clients/hbase/values.hpp"
#include "core/number_text.hpp"
#include "sources/hbase/row_decoder.hpp"
#include "sources/hbase/scan.hpp"
#include "weir/lookup.hpp"

namespace weir {
namespace {

struct SourceOptions {
  hbase::TableOptions common;
  LookupOptions lookup;
  bool is_async = false;
  Options for_writing;

  void declare(OptionTable& table) {
    common.declare(table);
    lookup.declare(table);
    table.add("lookup.async", is_async);
    table.add_group("sink.", for_writing);
  }
};

FieldUse use_of(const hbase::Table& table, const LookupRequest& request) {
  FieldUse use{.fields = std::vector(table.columns().size(), FieldUse{.used = false})};
  for (const int column : request.columns) use.fields[column].used = true;
  return use;
}

class HBaseLookup final : public LookupClient {
public:
  HBaseLookup(const std::shared_ptr<const hbase::Table>& table, const FieldUse& use)
      : key_type_{table->key_column().type},
        families_{table->families(use)},
        decoder_{table, use, false},
        client_{table->locate()} {}

  Found find(const Batch& keys) override {
    std::vector<std::string> encoded;
    std::vector<RowIndex> askers;
    for (const RowIndex row : keys.rows()) {
      if (auto key = encode(keys.column(0), row)) {
        encoded.push_back(std::move(*key));
        askers.push_back(row);
      }
    }
    const std::vector<std::string> answers =
        client_.get(std::vector<std::string_view>(encoded.begin(), encoded.end()), families_);

    std::vector<std::string_view> rows;
    std::vector<RowIndex> finders;
    for (size_t i = 0; i < answers.size(); ++i) {
      if (answers[i].empty()) continue;
      rows.emplace_back(answers[i]);
      finders.push_back(askers[i]);
    }
    return {decoder_.decode(rows), std::move(finders)};
  }

private:
  /// Nothing if no row can have that key.
  std::optional<std::string> encode(const Column& keys, RowIndex row) const {
    if (key_type_.is_integer() && !fits_integer(keys.at<int64_t>(row), key_type_.kind())) return std::nullopt;
    std::string key;
    hbase::append_value(key, key_type_, keys, row);
    if (key.empty() || key.size() > hbase::max_key_size) return std::nullopt;
    return key;
  }

  Type key_type_;
  std::vector<hbase::Family> families_;
  hbase::RowDecoder decoder_;
  hbase::Client client_;
};

}  // namespace

TableSource hbase_source(const TableSpec& table) {
  const auto options = read_options<SourceOptions>(table.options);
  const auto remote = std::make_shared<const hbase::Table>(table, options.common);
  TableLookup lookup{.only_key = {remote->key()},
                     .cache = options.lookup.cache(),
                     .max_retries = options.lookup.max_retries(),
                     .connect = [remote](const LookupRequest& request) {
                       return std::make_unique<HBaseLookup>(remote, use_of(*remote, request));
                     }};
  return {.scan = [remote](const ScanRequest& request) { return hbase::scan(remote, request); },
          .takes_tests = true,
          .lookup = std::make_shared<const TableLookup>(std::move(lookup))};
}

std::string hbase_options_reference() { return options_reference<hbase::TableOptions>(); }

}  // namespace weir
