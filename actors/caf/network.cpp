#include "actors/caf/network.hpp"

#include <algorithm>

#include <caf/io/broker.hpp>
#include <caf/io/middleman.hpp>
#include <sched.h>
#include <sys/socket.h>

#include "actors/caf/compatibility.hpp"
#include "actors/caf/scheduler.hpp"
#include "actors/network/sockets.hpp"

// Brokers rather than published actors: CAF 0.17's own protocol believes the sizes that a stranger claims,
// has all connects wait behind one to a dead host, and puts all jobs between two nodes on one connection.
namespace weir::actors {
namespace {

using caf::io::connection_handle;
using network::Peer;

/// CAF 0.17 leaves the mailbox of a broker open when it ends. A late message would stay there, and with it
/// the sender, which may be the broker itself.
class Broker final : public caf::io::broker {
public:
  using broker::broker;

  bool cleanup(caf::error&& reason, caf::execution_unit* host) override {
    close_all();
    caf::scheduled_actor& actor = *this;
    return actor.scheduled_actor::cleanup(std::move(reason), host);
  }
};

struct Beat {};
struct Flush {};

network::Reach reach_of(const network::PeerOptions& options) {
  return options.credentials ? network::Reach::anywhere : network::Reach::loopback;
}

/// Whether this thread, and those that it starts, wait for their turn on a busy core. If the network's thread
/// interrupted a task for each message, switching would cost more than sending. An idle core runs it at once.
void set_patient(bool is_patient) {
  const sched_param no_priority{};
  sched_setscheduler(0, is_patient ? SCHED_BATCH : SCHED_OTHER, &no_priority);
}

network::ConnectionPtr owning(const std::shared_ptr<Peer>& peer) {
  return {peer.get(), [peer](network::Connection* /*same*/) { peer->close(); }};
}

/// Moves bytes between a socket and its `Peer`, in a broker of their own.
class Line {
public:
  /// `doorkeeper` is null for a connection that was dialled.
  Line(Broker& self, connection_handle socket, std::shared_ptr<Peer> peer,
       std::shared_ptr<const Network::Doorkeeper> doorkeeper)
      : self_{self}, socket_{std::move(socket)}, peer_{std::move(peer)}, doorkeeper_{std::move(doorkeeper)} {
    peer_->attach([handle = caf::actor{&self}] { send_to(handle, Flush{}); });
    read_on();
    send_to(caf::actor{&self}, Beat{});
  }

  // A peer that is refused is hung up on at the next beat, which leaves it time to read why.
  void on_bytes(std::string_view bytes) {
    peer_->on_bytes(bytes);
    if (doorkeeper_) admit();
    read_on();
    write();
  }

  void on_beat() {
    const Millis interval = peer_->on_tick();
    self_.delayed_anon_send(caf::actor{&self_}, std::chrono::milliseconds{interval}, Local<Beat>{});
    if (peer_->loss()) return hang_up();
    write();
  }

  void on_flush() { peer_->has_greeted() && peer_->loss() ? hang_up() : write(); }

  // CAF would keep the socket, and so its own thread, until a frozen peer had read all that waits.
  void hang_up() {
    if (self_.valid(socket_)) shutdown(static_cast<int>(socket_.id()), SHUT_RDWR);
    peer_->finish();
    self_.quit();
  }

private:
  void admit() {
    if (peer_->has_greeted()) {
      set_patient(false);
      std::exchange(doorkeeper_, nullptr)->on_connection(owning(peer_));
      set_patient(true);
    } else if (const std::optional<Error> refusal = peer_->loss()) {
      std::exchange(doorkeeper_, nullptr)->on_refusal(self_.remote_addr(socket_), *refusal);
    }
  }

  // CAF clears its buffer before each read, so it should be no larger than what is likely to come.
  void read_on() {
    const size_t size = std::clamp(peer_->bytes_awaited(), size_t{64} << 10U, size_t{1} << 20U);
    self_.configure_read(socket_, caf::io::receive_policy::at_most(size));
  }

  void write() {
    peer_->take_output(self_.wr_buf(socket_));
    self_.flush(socket_);
  }

  Broker& self_;
  connection_handle socket_;
  std::shared_ptr<Peer> peer_;
  std::shared_ptr<const Network::Doorkeeper> doorkeeper_;
};

caf::behavior behavior_of(Broker& self, const std::shared_ptr<Line>& line) {
  self.set_exit_handler([line](caf::exit_msg& /*exit*/) { line->hang_up(); });
  return {[line](const caf::io::new_data_msg& data) { line->on_bytes({data.buf.data(), data.buf.size()}); },
          [line](const caf::io::connection_closed_msg& /*closed*/) { line->hang_up(); },
          [line](const Local<Beat>& /*beat*/) { line->on_beat(); },
          [line](const Local<Flush>& /*flush*/) { line->on_flush(); }};
}

caf::behavior accept_peers(Broker& self, int socket, const network::PeerOptions& options,
                           const std::shared_ptr<const Network::Doorkeeper>& doorkeeper) {
  self.add_doorman(socket);
  const auto serve = [options, doorkeeper](Broker* child, connection_handle accepted) {
    auto peer = std::make_shared<Peer>(network::Side::acceptor, options);
    return behavior_of(*child, std::make_shared<Line>(*child, accepted, std::move(peer), doorkeeper));
  };
  // The link takes the connections down with the listener. One that ends by itself does not disturb it.
  self.set_exit_handler([&self](caf::exit_msg& exit) {
    if (exit.reason == caf::exit_reason::user_shutdown) self.quit(exit.reason);
  });
  return {[&self, serve](const caf::io::new_connection_msg& arrival) {
            self.link_to(self.fork(serve, arrival.handle));
          },
          [](const caf::io::acceptor_closed_msg& /*closed*/) {}};
}

struct NetworkConfig : caf::actor_system_config {
  NetworkConfig() {
    configure_scheduler(*this, 1);
    set("middleman.workers", 0);
    load<caf::io::middleman>();
  }
};

}  // namespace

struct Network::Caf {
  NetworkConfig config;
  caf::actor_system system{config};
  caf::actor listener;
};

Network::Network() : caf_{std::make_unique<Caf>()} {
  caf_->system.middleman().run_later([] { set_patient(true); });
}

Network::~Network() { stop_listening(); }

network::ConnectionPtr Network::dial(const HostPort& address, const network::PeerOptions& options) {
  const int socket = network::connect_socket(address, reach_of(options), options.timeout);
  const auto peer = std::make_shared<Peer>(network::Side::dialer, options);
  // The socket is an argument, because CAF 0.17 dereferences a null pointer to spawn a function without any.
  const auto serve = [peer](Broker* self, int connected) {
    return behavior_of(*self, std::make_shared<Line>(*self, self->add_scribe(connected), peer, nullptr));
  };
  caf_->system.middleman().spawn_broker(serve, socket);
  network::ConnectionPtr connection = owning(peer);
  peer->await_greeting();
  return connection;
}

uint16_t Network::listen(const HostPort& address, network::PeerOptions options, Doorkeeper doorkeeper) {
  const int socket = network::listening_socket(address, reach_of(options));
  const uint16_t port = *caf::io::network::local_port_of_fd(socket);
  const auto keeper = std::make_shared<const Doorkeeper>(std::move(doorkeeper));
  const auto serve = [options = std::move(options), keeper](Broker* self, int listening) {
    return accept_peers(*self, listening, options, keeper);
  };
  caf_->listener = caf_->system.middleman().spawn_broker(serve, socket);
  return port;
}

void Network::stop_listening() {
  caf::anon_send_exit(std::exchange(caf_->listener, nullptr), caf::exit_reason::user_shutdown);
}

}  // namespace weir::actors
