#include "clients/hbase/locator.hpp"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "clients/hbase/region_scanner.hpp"
#include "core/errors.hpp"

namespace weir::hbase {
namespace {

using namespace std::chrono_literals;

constexpr auto patience = 10s;
constexpr auto first_pause = 10ms;
constexpr auto longest_pause = 1000ms;

/// The table's own row comes first, and then one for each region, `TABLE,START,ID`. Rows are ordered by the
/// part before the comma, and no name has a character below the space.
std::string meta_cells(const HostPort& meta_server, const std::string& table, Millis timeout) {
  constexpr RowIndex max_rows = 10'000;
  const std::vector<Family> families{{"info", {"regioninfo", "server"}}, {"table", {"state"}}};
  RegionScanner scanner{
      {"hbase:meta,,1", {}, meta_server}, {table, table + " ,,"}, families, max_rows, timeout};
  std::string cells;
  while (!scanner.at_end()) cells += scanner.next();
  return cells;
}

}  // namespace

Locator::Locator(Cluster cluster, std::string table)
    : cluster_{std::move(cluster)}, table_{std::move(table)}, meta_server_{find_meta_server(cluster_)} {
  follow_regions([] {});
}

void Locator::follow_regions(const std::function<void()>& attempt) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  for (auto pause = first_pause;; pause = std::min(2 * pause, longest_pause)) {
    try {
      if (regions_.empty()) load_regions();
      return attempt();
    } catch (Error& error) {
      regions_.clear();
      if (error.cause() != Error::Cause::environment || std::chrono::steady_clock::now() > deadline)
        throw std::move(error).within("HBase's table " + quoted_excerpt(table_));
    }
    std::this_thread::sleep_for(pause);
  }
}

const Region& Locator::region_of(std::string_view key) const {
  const auto above = std::ranges::upper_bound(
      regions_, key, {}, [](const Region& region) { return std::string_view{region.keys.start}; });
  const Region* region = above == regions_.begin() ? nullptr : &*std::prev(above);
  if (region == nullptr || region->keys.ends_before(key) || !region->server)
    throw environment_error("no server has the region of the key {}", quoted_excerpt(key));
  return *region;
}

void Locator::load_regions() {
  const std::optional<HostPort> known = std::exchange(meta_server_, std::nullopt);
  const HostPort server = known ? *known : find_meta_server(cluster_);
  const std::string cells = meta_cells(server, table_, timeout());
  meta_server_ = server;
  if (cells.empty())
    throw input_error("it does not exist").hint("create it, with its column families, in HBase's shell");
  regions_ = decode_regions(cells);
  if (regions_.empty()) throw environment_error("it has no regions");
}

}  // namespace weir::hbase
