#include "sql/session/node_settings.hpp"

#include <algorithm>
#include <filesystem>

#include "actors/network/sockets.hpp"
#include "core/errors.hpp"

namespace weir::session {
namespace {

std::vector<std::string> parse_addresses(std::string_view list) {
  constexpr std::string_view separators = ",; \t\n";
  std::vector<std::string> addresses;
  for (size_t start = 0; (start = list.find_first_not_of(separators)) != std::string_view::npos;) {
    const std::string_view word = list.substr(start, list.find_first_of(separators, start) - start);
    list.remove_prefix(start + word.size());
    std::string address = network::parse_node_address(word).to_string();
    if (std::ranges::count(addresses, address) > 0) throw input_error("the node {} is named twice", address);
    addresses.push_back(std::move(address));
  }
  return addresses;
}

}  // namespace

void NodeSettings::declare(OptionTable& table) {
  table.add_custom("weir.nodes", "", [this](std::string_view list) { addresses_ = parse_addresses(list); })
      .doc("The [nodes](nodes.md) that jobs run on, as `HOST:PORT,HOST:PORT`. Unset: this process.");
  table.add(certificates_key, certificates_)
      .doc("The folder of certificates that the nodes are reached with. Unset: no TLS, and loopback only.");
  table.add("weir.nodes.timeout", timeout_)
      .at_least(Cluster::shortest_timeout)
      .at_most(Cluster::longest_timeout)
      .doc("How long a node may be silent before it counts as lost.");
  table.add(detach_key, detaches_).doc("Whether INSERTs are handed to a node, and outlive this process.");
}

std::optional<Cluster> NodeSettings::cluster() const {
  if (addresses_.empty()) return std::nullopt;
  return Cluster{addresses_, certificates_.value_or(""), timeout_.millis};
}

TimeZone portable_local_zone() {
  TimeZone zone = TimeZone::local();
  const bool is_file = zone.name().starts_with('/');
  if (!is_file && zone.name() != "localtime") return zone;
  constexpr std::string_view database = "/zoneinfo/";
  std::error_code ignored;
  const std::string path = std::filesystem::canonical(is_file ? zone.name() : "/etc/localtime", ignored);
  if (const size_t found = path.find(database); found != std::string::npos)
    return TimeZone::named(path.substr(found + database.size()));
  throw input_error("this machine's time zone has no name that the nodes would know")
      .hint("set 'table.local-time-zone' first");
}

}  // namespace weir::session
