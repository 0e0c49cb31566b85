#include "clients/hbase/region_scanner.hpp"

#include <utility>

namespace weir::hbase {

RegionScanner::RegionScanner(const Region& region, const KeyRange& keys, Families families, RowIndex max_rows,
                             Millis timeout)
    : connection_{region.server.value(), timeout},
      opening_{open_scanner(region.name, keys, families, max_rows)},
      max_rows_{max_rows} {}

RegionScanner::~RegionScanner() {
  try {
    if (scanner_) connection_.call(close_scanner(*scanner_));
  } catch (const Error&) {
    // The server closes it when its lease runs out.
    return;
  }
}

std::string RegionScanner::next() {
  const Reply reply = connection_.call(scanner_ ? advance_scanner(*scanner_, max_rows_) : opening_);
  const ScanPage page = decode_scan(reply);
  at_end_ = page.is_last;
  scanner_ = at_end_ ? std::nullopt : std::optional{page.scanner};

  std::string cells = std::exchange(partial_row_, {});
  cells += reply.cells;
  if (page.ends_within_row && !cells.empty()) {
    partial_row_ = rows_of(cells).back();
    cells.resize(cells.size() - partial_row_.size());
  }
  return cells;
}

}  // namespace weir::hbase
