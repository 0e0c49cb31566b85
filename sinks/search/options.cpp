#include "sinks/search/options.hpp"

#include <algorithm>

#include "clients/http/url.hpp"
#include "core/ascii.hpp"
#include "core/errors.hpp"
#include "sinks/parallelism.hpp"

namespace weir::search {
namespace {

std::string checked_host(std::string_view given) {
  const std::string host = base_url(given, "http");
  const std::string scheme = ascii::lower(host.substr(0, host.find("://")));
  if (host.find('@') != std::string::npos)
    throw Error{"expected no login there; use the options 'username' and 'password'"};
  if ((scheme != "http" && scheme != "https") || server_of(host).empty() ||
      host.find_first_of(", ?#") != std::string::npos) {
    throw Error{"expected addresses such as http://a:9200;https://b:9200"};
  }
  return host;
}

std::vector<std::string> parse_hosts(std::string_view list) {
  std::vector<std::string> hosts;
  do {
    const size_t end = std::min(list.find(';'), list.size());
    hosts.push_back(checked_host(list.substr(0, end)));
    list = ascii::trim(list.substr(std::min(end + 1, list.size())));
  } while (!list.empty());
  return hosts;
}

/// Takes either word as a choice of `OptionTable` would, and refuses others with the reason.
auto either_of(std::string_view one, std::string_view other, std::string_view reason) {
  return [one, other, reason](std::string_view given) {
    std::string word = ascii::lower(given);
    std::ranges::replace(word, '_', '-');
    if (word != one && word != other) throw input_error("expected {} or {}, since {}", one, other, reason);
  };
}

}  // namespace

void ServerOptions::declare(OptionTable& table) {
  table.add_custom("hosts", "", [this](std::string_view list) { hosts = parse_hosts(list); })
      .required()
      .doc("Nodes of the cluster: `http://a:9200;http://b:9200`, or with `https`.");
  table.add("connection.path-prefix", path_prefix).doc("What the path of each request starts with.");
  table.add("username", username).doc("The user to log in as.");
  table.add("password", password).doc("That user's password.");
  table.add("ssl.truststore.location", trust_store)
      .doc("The certificates to trust, as JKS, PKCS#12 or PEM. Unset: the system's.");
  table.add("ssl.truststore.password", trust_store_password).doc("That file's password.");
  table.add("allow-insecure", insecure).doc("Take any certificate, for any name.");
  table.add("connection.timeout", connection_timeout)
      .at_least(0)
      .doc("How long to wait for a connection. 0: no limit.");
  table.add("socket.timeout", socket_timeout).at_least(0).doc("How long to wait for an answer. 0: no limit.");
}

void Backoff::declare(OptionTable& table) {
  table
      .add("sink.bulk-flush.backoff.strategy", strategy,
           {{"EXPONENTIAL", Strategy::exponential},
            {"CONSTANT", Strategy::constant},
            {"DISABLED", Strategy::disabled},
            {"NONE", Strategy::disabled}})
      .doc(
          "After a 429, `EXPONENTIAL` doubles the delay up to 5 s, `CONSTANT` keeps it, and `DISABLED` or "
          "`NONE` fails.");
  table.add("sink.bulk-flush.backoff.max-retries", max_retries)
      .at_least(1)
      .doc("How often to try again while the server takes no document.");
  table.add("sink.bulk-flush.backoff.delay", delay).at_least(0).doc("The first delay.");
}

std::optional<Millis> Backoff::pause_after(int retries) const {
  constexpr Millis longest = 5000;
  constexpr int enough_doublings = 13;
  if (strategy == Strategy::disabled || retries >= max_retries) return std::nullopt;
  if (strategy == Strategy::constant || delay.millis >= longest) return delay.millis;
  return std::min(delay.millis * (1 << std::min(retries, enough_doublings)), longest);
}

void BulkOptions::declare(OptionTable& table) {
  table.add("sink.bulk-flush.max-actions", max_actions)
      .at_least(-1)
      .doc("The most documents in a request. -1 or 0: any number.");
  table.add("sink.bulk-flush.max-size", max_size)
      .at_least(0)
      .doc("The most bytes in a request of several documents. 0: any number.");
  backoff.declare(table);
  table.add("sink.max-retries", max_retries)
      .at_least(0)
      .doc("How often to try again when all hosts or a shard fail, after 0, 1... up to 5 seconds.");
}

void UnusedOptions::declare(OptionTable& table) {
  table.add("sink.bulk-flush.interval", interval).doc("Has no effect: each pause of the input flushes.");
  table.add("sink.flush-on-checkpoint", flush_on_checkpoint).doc("Has no effect: each checkpoint flushes.");
  table
      .add_custom("sink.delivery-guarantee", "",
                  either_of("at-least-once", "none", "the server has no transactions"))
      .doc("`none` gives `at-least-once` too, and `exactly-once` is refused.");
  table.add("sink.retry-on-conflicts", retries_on_conflict)
      .doc("Has no effect: a conflict is tried again like a 429.");
  table.add("connection.request-timeout", request_timeout)
      .doc("Has no effect: each writer has its own connection.");
  table
      .add_custom("failure-handler", "",
                  either_of("fail", "retry-rejected", "no document is dropped in silence"))
      .doc("`fail` and `retry-rejected` have no effect, and others are refused.");
}

void SearchOptions::declare(OptionTable& table) {
  server.declare(table);
  table.add("index", index).required().doc("The index, which may have one part in braces.");
  table.add("document-id.key-delimiter", key_delimiter).doc("What stands between the key's values in an id.");
  table.add_format("format", format).doc("Any format that writes a JSON object. Unset: `json`.");
  bulk.declare(table);
  declare_sink_parallelism(table, parallelism);
  unused.declare(table);
}

SearchOptions read_search_options(Options given) {
  if (given.find("format") == nullptr) given.set({.key = "format", .value = "json"});
  auto options = read_options<SearchOptions>(given);
  // As in Flink, a blank user is none.
  ServerOptions& server = options.server;
  if (server.username && ascii::trim(*server.username).empty()) server.username.reset();
  if (server.username && !server.password)
    throw Error{"'username' needs a 'password'"}.at(given.find("username")->span);
  return options;
}

}  // namespace weir::search
