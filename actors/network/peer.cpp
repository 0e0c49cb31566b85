#include "actors/network/peer.hpp"

#include <algorithm>
#include <ctime>
#include <utility>

#include "core/errors.hpp"
#include "core/number_text.hpp"
#include "weir/cluster.hpp"
#include "weir/version.hpp"

namespace weir::network {
namespace {

/// Rises with any change to the frames or to the messages in them.
constexpr int protocol_version = 3;
constexpr size_t longest_greeting = 128;
constexpr Millis beats_per_timeout = 8;

/// This clock also runs while the machine is suspended, as a lease must.
Millis uptime() {
  timespec now{};
  clock_gettime(CLOCK_BOOTTIME, &now);
  return (now.tv_sec * 1000) + (now.tv_nsec / 1'000'000);
}

std::string_view view_of(const std::vector<char>& bytes) { return {bytes.data(), bytes.size()}; }

Error stranger() { return input_error("it does not speak weir's protocol"); }

}  // namespace

std::string own_version() { return fmt::format("weir {} (protocol {})", version, protocol_version); }

Peer::Peer(Side side, PeerOptions options)
    : side_{side}, options_{std::move(options)}, last_heard_{uptime()} {
  if (options_.credentials) tls_.emplace(options_.credentials, side);
  if (side == Side::dialer) greet();
}

void Peer::send(std::string_view message) {
  const std::scoped_lock lock{mutex_};
  enqueue({Frame::Kind::message, message});
}

void Peer::after_delivery(std::function<void()> then) {
  const std::scoped_lock lock{mutex_};
  if (loss_) return;
  pings_.push_back({uptime(), std::move(then)});
  enqueue({Frame::Kind::ping});
}

std::optional<std::string> Peer::receive_within(Millis patience) {
  std::unique_lock lock{mutex_};
  if (!changed_.wait_for(lock, std::chrono::milliseconds{patience},
                         [this] { return loss_ || !inbox_.empty(); }))
    return std::nullopt;
  if (loss_) throw Error{*loss_};
  std::string message = std::move(inbox_.front());
  inbox_.pop_front();
  return message;
}

void Peer::route(Receiver receiver) {
  const std::scoped_lock delivering{delivery_};
  std::unique_lock lock{mutex_};
  const std::deque<std::string> waiting = std::exchange(inbox_, {});
  lock.unlock();
  try {
    for (const std::string& message : waiting) receiver.on_message(message);
  } catch (...) {
    lose(current_error());
  }
  if (is_finished_) return receiver.on_loss(*loss());
  receiver_ = std::move(receiver);
}

void Peer::await_lease() {
  std::unique_lock lock{mutex_};
  changed_.wait(lock, [this] { return loss_ || uptime() < lease_end_; });
  if (loss_) throw Error{*loss_};
}

void Peer::close() {
  lose(environment_error("the connection was closed"));
  const std::scoped_lock lock{mutex_};
  if (wake_) wake_();
}

void Peer::await_greeting() {
  std::unique_lock lock{mutex_};
  changed_.wait(lock, [this] { return loss_ || has_greeted_; });
  if (loss_) throw Error{*loss_};
}

void Peer::attach(std::function<void()> wake) {
  const std::scoped_lock lock{mutex_};
  wake_ = std::move(wake);
}

// Whole frames are handled where they lie. Only the start of one is copied, to wait for its rest.
void Peer::on_bytes(std::string_view bytes) {
  if (loss()) return;
  try {
    if (tls_) {
      tls_->decrypt(bytes, partial_);
      return handle_partial();
    }
    while (!partial_.empty() && !bytes.empty()) {
      const std::string_view awaited = bytes.substr(0, bytes_awaited());
      partial_.insert(partial_.end(), awaited.begin(), awaited.end());
      bytes.remove_prefix(awaited.size());
      handle_partial();
    }
    const std::string_view rest = handle_frames(bytes);
    partial_.insert(partial_.end(), rest.begin(), rest.end());
  } catch (...) {
    lose(current_error());
  }
}

void Peer::handle_partial() {
  const size_t rest = handle_frames(view_of(partial_)).size();
  partial_.erase(partial_.begin(), partial_.end() - static_cast<ptrdiff_t>(rest));
}

size_t Peer::bytes_awaited() const {
  return std::max(claimed_size(view_of(partial_)), partial_.size()) - partial_.size();
}

std::string_view Peer::handle_frames(std::string_view bytes) {
  while (true) {
    check_start(bytes);
    const std::optional<Frame> frame = take_frame(bytes);
    if (!frame) break;
    if (!has_greeted_) {
      if (frame->kind != Frame::Kind::greeting) throw stranger();
      on_greeting(frame->content);
    } else if (frame->kind == Frame::Kind::message) {
      on_message(frame->content);
    } else if (frame->kind == Frame::Kind::ping) {
      const std::scoped_lock lock{mutex_};
      enqueue({Frame::Kind::pong});
    } else {
      on_pong();
    }
  }
  if (has_greeted_) last_heard_ = uptime();
  return bytes;
}

void Peer::check_start(std::string_view bytes) const {
  if (claimed_size(bytes) <= Frame::header_size + (has_greeted_ ? Frame::largest : longest_greeting)) return;
  const bool is_tls = bytes.starts_with("\x15\x03") || bytes.starts_with("\x16\x03");
  throw is_tls ? input_error("it uses TLS").hint("name the folder of certificates with `--tls`") : stranger();
}

// "TIMEOUT VERSION" is the one thing that all versions will understand.
void Peer::greet() {
  const std::scoped_lock lock{mutex_};
  enqueue({Frame::Kind::greeting, fmt::format("{} {}", options_.timeout, options_.version)});
}

void Peer::on_greeting(std::string_view greeting) {
  const size_t space = greeting.find(' ');
  const Millis timeout = parse_integer(greeting.substr(0, space)).value_or(0);
  const std::string_view theirs = greeting.substr(space + 1);
  if (timeout < Cluster::shortest_timeout || timeout > Cluster::longest_timeout ||
      !theirs.starts_with("weir "))
    throw stranger();
  if (side_ == Side::acceptor) {
    options_.timeout = timeout;
    greet();
  }
  if (theirs != options_.version) {
    throw input_error("it runs {}, and this is {}", printable(theirs), options_.version)
        .hint("run one version on all nodes and clients");
  }
  after_delivery({});
  const std::scoped_lock lock{mutex_};
  has_greeted_ = true;
  changed_.notify_all();
}

void Peer::on_message(std::string_view message) {
  const std::scoped_lock delivering{delivery_};
  if (receiver_) return receiver_->on_message(message);
  const std::scoped_lock lock{mutex_};
  inbox_.emplace_back(message);
  changed_.notify_all();
}

// The lease counts from when the ping was sent, for its answer may have waited while this process was frozen.
void Peer::on_pong() {
  std::unique_lock lock{mutex_};
  if (pings_.empty()) throw stranger();
  const Ping ping = std::move(pings_.front());
  pings_.pop_front();
  lease_end_ = ping.sent_at + options_.timeout;
  changed_.notify_all();
  lock.unlock();
  if (ping.then) ping.then();
}

Millis Peer::on_tick() {
  if (uptime() - last_heard_ > options_.timeout) {
    lose(environment_error("it has not answered for {} ms", options_.timeout));
  } else if (has_greeted_) {
    after_delivery({});
  }
  // The dialer's timeout is not known until it has greeted, and may be short.
  constexpr Millis first_interval = 25;
  return has_greeted_ ? options_.timeout / beats_per_timeout : first_interval;
}

void Peer::take_output(std::vector<char>& bytes) {
  std::unique_lock lock{mutex_};
  if (!tls_) {
    if (bytes.empty()) return bytes.swap(outbox_);
    bytes.insert(bytes.end(), outbox_.begin(), outbox_.end());
    return outbox_.clear();
  }
  std::vector<char> plain;
  if (tls_->is_established()) plain.swap(outbox_);
  lock.unlock();
  try {
    tls_->encrypt(view_of(plain));
  } catch (...) {
    lose(current_error());
  }
  tls_->take_output(bytes);
}

void Peer::lose(Error reason) {
  const std::scoped_lock lock{mutex_};
  if (!loss_) loss_ = std::move(reason);
  changed_.notify_all();
}

void Peer::finish() {
  lose(environment_error("the connection was closed")
           .hint(has_greeted() ? "" : "a node and its clients need the same `--tls`"));
  const std::scoped_lock delivering{delivery_};
  std::unique_lock lock{mutex_};
  wake_ = nullptr;
  const std::deque<Ping> unanswered = std::exchange(pings_, {});
  lock.unlock();
  is_finished_ = true;
  if (const auto receiver = std::exchange(receiver_, std::nullopt)) receiver->on_loss(*loss());
}

bool Peer::has_greeted() const {
  const std::scoped_lock lock{mutex_};
  return has_greeted_;
}

std::optional<Error> Peer::loss() const {
  const std::scoped_lock lock{mutex_};
  return loss_;
}

void Peer::enqueue(Frame frame) {
  if (loss_) return;
  const bool was_empty = outbox_.empty();
  append_frame(outbox_, frame);
  if (was_empty && wake_) wake_();
}

}  // namespace weir::network
