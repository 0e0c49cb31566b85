#include "sources/kudu/kudu.hpp"

#include "sources/kudu/scan.hpp"
#include "weir/lookup.hpp"

namespace weir {
namespace {

struct SourceOptions {
  kudu::TableOptions common;
  LookupOptions lookup;
  Options for_writing;

  void declare(OptionTable& table) {
    common.declare(table);
    lookup.declare(table);
    table.add_group("sink.", for_writing);
  }
};

class KuduLookup final : public LookupClient {
public:
  KuduLookup(std::shared_ptr<const kudu::Table> table, LookupRequest request)
      : table_{std::move(table)}, request_{std::move(request)} {}

  Found find(const Batch& keys) override {
    kudu::Found found = kudu::find(*table_, *channel_, request_.key, keys, request_.columns);
    const auto count = static_cast<RowIndex>(found.keys.size());
    return {table_->read_rows(found.cells, request_.columns, count), std::move(found.keys)};
  }

private:
  std::shared_ptr<const kudu::Table> table_;
  LookupRequest request_;
  std::unique_ptr<jvm::Channel> channel_ = table_->open();
};

}  // namespace

TableSource kudu_source(const std::shared_ptr<jvm::Machine>& machine, const TableSpec& table) {
  const auto options = read_options<SourceOptions>(table.options);
  const auto remote = std::make_shared<const kudu::Table>(table, options.common, machine);
  const auto connect = [remote](const LookupRequest& request) {
    return std::make_unique<KuduLookup>(remote, request);
  };
  return {
      .scan = [remote](const ScanRequest& request) { return kudu::scan(remote, request); },
      .takes_tests = true,
      .lookup = std::make_shared<const TableLookup>(TableLookup{
          .cache = options.lookup.cache(), .max_retries = options.lookup.max_retries(), .connect = connect})};
}

std::string kudu_options_reference() { return options_reference<kudu::TableOptions>(); }

}  // namespace weir
