#include "sources/jdbc/jdbc.hpp"

#include "sources/jdbc/scan.hpp"
#include "weir/lookup.hpp"

namespace weir {
namespace {

struct SourceOptions {
  jdbc::TableOptions common;
  jdbc::ScanOptions scan;
  LookupOptions lookup;
  Options for_writing;

  void declare(OptionTable& table) {
    common.declare(table);
    scan.declare(table);
    lookup.declare(table);
    table.add_group("sink.", for_writing);
  }
};

class JdbcLookup final : public LookupClient {
public:
  JdbcLookup(std::shared_ptr<const jdbc::Table> table, const LookupRequest& request)
      : table_{std::move(table)},
        columns_{request.columns},
        search_{table_->search(request.key, columns_)},
        connection_{table_->connect()} {}

  Found find(const Batch& keys) override {
    const jdbc::Cells wanted = table_->write_rows(keys.columns(), keys.rows());
    jdbc::Cells rows;
    std::vector<RowIndex> finders = search_.query(*connection_, jdbc::Cells::list(wanted.bytes()), rows);
    const auto count = static_cast<RowIndex>(finders.size());
    return {table_->read_rows(jdbc::Cells::list(rows.bytes()), columns_, count), std::move(finders)};
  }

private:
  std::shared_ptr<const jdbc::Table> table_;
  std::vector<int> columns_;
  jdbc::BulkStatement search_;
  std::unique_ptr<jdbc::Connection> connection_;
};

}  // namespace

TableSource jdbc_source(const std::shared_ptr<jvm::Machine>& machine, const TableSpec& table) {
  const auto options = read_options<SourceOptions>(table.options);
  const auto remote = std::make_shared<const jdbc::Table>(table, options.common, machine);
  options.scan.check(table.columns);
  TableLookup lookup{.cache = options.lookup.cache(),
                     .max_retries = options.lookup.max_retries(),
                     .connect = [remote](const LookupRequest& request) {
                       return std::make_unique<JdbcLookup>(remote, request);
                     }};
  return {.scan = [remote, scan = options.scan](
                      const ScanRequest& request) { return jdbc::scan(remote, scan, request); },
          .takes_tests = true,
          .lookup = std::make_shared<const TableLookup>(std::move(lookup))};
}

std::string jdbc_options_reference() { return options_reference<jdbc::TableOptions>(); }

std::string jdbc_scan_options_reference() { return options_reference<jdbc::ScanOptions>(); }

}  // namespace weir
