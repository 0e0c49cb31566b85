#include "clients/redis/cluster.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

#include <boost/crc.hpp>

#include "core/errors.hpp"

namespace weir::redis {
namespace {

constexpr size_t slot_count = 16'384;
constexpr int most_redirections = 16;

/// Where to look for the cluster. Thread-safe.
class KnownNodes {
public:
  explicit KnownNodes(std::vector<HostPort> seeds) : seeds_{std::move(seeds)} {}

  /// The seeds come last: the others are known to have been in the cluster.
  std::vector<HostPort> list() const {
    const std::scoped_lock lock{mutex_};
    std::vector<HostPort> all = found_;
    std::ranges::copy_if(seeds_, std::back_inserter(all),
                         [&](const HostPort& seed) { return std::ranges::count(found_, seed) == 0; });
    return all;
  }
  void set(std::vector<HostPort> found) {
    const std::scoped_lock lock{mutex_};
    found_ = std::move(found);
  }

private:
  std::vector<HostPort> seeds_;
  mutable std::mutex mutex_;
  std::vector<HostPort> found_;
};

struct Node {
  /// Made on first use, so that a node which is down holds up only its own keys.
  std::optional<Connection> connection;
  Commands outbox;
};

using Nodes = std::map<HostPort, Node>;

/// Commands for one key, which go to one node together.
struct Request {
  Commands::Run run;
  /// The node that is importing the key's slot, once its owner has said ASK.
  std::optional<Nodes::iterator> importer;
  Nodes::iterator sent_to;
  /// Of the command or transaction, once a node has taken it.
  Reply reply;
};

std::span<redisReply*> elements_of(const redisReply& reply, size_t at_least) {
  if (reply.type != REDIS_REPLY_ARRAY || reply.elements < at_least)
    throw environment_error("Redis gave a malformed list of its cluster's slots");
  return {reply.element, reply.elements};
}

/// A node that does not know its name gives none, and means that of the node which was asked.
HostPort seen_from(const HostPort& asked, HostPort named) {
  if (named.host.empty() || named.host == "?") named.host = asked.host;
  return named;
}

class Cluster final : public Client {
public:
  Cluster(Server server, KnownNodes& known) : server_{std::move(server)} {
    const std::vector<HostPort> candidates = known.list();
    for (const HostPort& candidate : candidates) {
      try {
        known.set(learn_slots(node_at(candidate)));
        return;
      } catch (const Error& error) {
        nodes_.clear();
        if (error.cause() != Error::Cause::environment || candidate == candidates.back()) throw;
      }
    }
  }

  std::vector<Reply> read(const Commands& commands) override {
    std::vector<Request> requests;
    for (const Commands::Run& run : commands.split()) requests.push_back({run});
    settle(requests);
    std::vector<Reply> replies(requests.size());
    std::ranges::transform(requests, replies.begin(),
                           [](Request& request) { return std::move(request.reply); });
    return replies;
  }

  void write(const Commands& commands) override {
    std::vector<Request> requests;
    for (const Commands::Run& run : commands.split()) {
      if (requests.empty() || requests.back().run.key != run.key) {
        requests.push_back({run});
        continue;
      }
      Commands::Run& last = requests.back().run;
      last.bytes = {last.bytes.begin(), run.bytes.end()};
      ++last.size;
    }
    settle(requests);
  }

  void write_ahead(const Commands& commands) override { write(commands); }

private:
  Nodes::iterator node_at(const HostPort& address) { return nodes_.try_emplace(address).first; }

  Connection& connection_to(Nodes::iterator node) {
    std::optional<Connection>& connection = node->second.connection;
    return connection ? *connection : connection.emplace(server_, node->first);
  }

  /// Returns all nodes that serve slots, replicas too. A slot without an owner goes to the node that was
  /// asked, which will say what is wrong.
  std::vector<HostPort> learn_slots(Nodes::iterator asked) {
    Commands question;
    question.add({"CLUSTER", "SLOTS"});
    const Reply ranges = std::move(connection_to(asked).execute(question).front());
    const auto address_in = [&](const redisReply* node) {
      const auto parts = elements_of(*node, 2);
      return seen_from(asked->first, {std::string{text_of(*parts[0])}, static_cast<int>(parts[1]->integer)});
    };
    owners_.assign(slot_count, asked);
    std::vector<HostPort> members;
    for (const redisReply* range : elements_of(*ranges, 0)) {
      const auto parts = elements_of(*range, 3);
      const auto owner = node_at(address_in(parts[2]));
      const auto last = std::min<size_t>(parts[1]->integer, slot_count - 1);
      for (size_t slot = parts[0]->integer; slot <= last; ++slot) owners_[slot] = owner;
      std::ranges::transform(parts.subspan(2), std::back_inserter(members), address_in);
    }
    std::ranges::sort(members);
    members.erase(std::ranges::unique(members).begin(), members.end());
    return members;
  }

  /// Each round gives all nodes their share before it waits for any.
  void settle(std::vector<Request>& requests) {
    std::vector<Request*> open(requests.size());
    std::ranges::transform(requests, open.begin(), [](Request& request) { return &request; });
    for (int round = 0; !open.empty(); ++round) {
      if (round > most_redirections)
        throw environment_error("the nodes of Redis disagree about who has a key");
      for (Request* request : open) post(*request);
      for (auto node = nodes_.begin(); node != nodes_.end(); ++node) {
        if (node->second.outbox.size() > 0) connection_to(node).send(std::exchange(node->second.outbox, {}));
      }
      for (Request* request : open) collect(*request);
      std::erase_if(open, [](const Request* request) { return request->reply != nullptr; });
    }
  }

  void post(Request& request) {
    request.sent_to = request.importer.value_or(owners_[slot_of(request.run.key)]);
    Commands& outbox = request.sent_to->second.outbox;
    if (request.importer) outbox.add({"ASKING"});
    if (request.run.size == 1) {
      outbox.add(request.run);
    } else {
      outbox.add_transaction(request.run);
    }
  }

  // A transaction that is redirected runs none of its commands, and its first refusal says why.
  void collect(Request& request) {
    Connection& connection = connection_to(request.sent_to);
    const size_t replies = (request.importer ? 1 : 0) + request.run.size + (request.run.size == 1 ? 0 : 2);
    std::string refusal;
    for (size_t i = 0; i < replies; ++i) {
      request.reply = connection.receive();
      if (refusal.empty()) refusal = refusal_in(*request.reply);
    }
    if (refusal.empty()) return;
    request.reply.reset();
    if (!redirect(request, refusal)) throw connection.error_for(refusal);
  }

  /// Follows `MOVED slot host:port`, which holds from now on, or `ASK slot host:port`, which holds once.
  bool redirect(Request& request, std::string_view refusal) {
    const bool has_moved = refusal.starts_with("MOVED ");
    const std::optional<HostPort> target = HostPort::parse(refusal.substr(refusal.rfind(' ') + 1));
    if (!target || (!has_moved && !refusal.starts_with("ASK "))) return false;
    const auto node = node_at(seen_from(request.sent_to->first, *target));
    request.importer = has_moved ? std::nullopt : std::optional{node};
    if (has_moved) owners_[slot_of(request.run.key)] = node;
    return true;
  }

  Server server_;
  Nodes nodes_;
  /// Of each slot.
  std::vector<Nodes::iterator> owners_;
};

}  // namespace

Connector make_cluster_connector(const Server& server) {
  return [server, known = std::make_shared<KnownNodes>(server.seeds())] {
    return std::make_unique<Cluster>(server, *known);
  };
}

// If a key has something between its first `{` and the next `}`, that alone counts.
size_t slot_of(std::string_view key) {
  const size_t open = key.find('{');
  const size_t close = key.find('}', open);
  if (close != std::string_view::npos && close > open + 1) key = key.substr(open + 1, close - open - 1);
  boost::crc_xmodem_t checksum;
  checksum.process_bytes(key.data(), key.size());
  return checksum.checksum() % slot_count;
}

}  // namespace weir::redis
