#include "clients/jvm/channel.hpp"

#include <cerrno>
#include <chrono>

#include <poll.h>
#include <sys/socket.h>

#include "clients/jvm/process.hpp"
#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "core/number_text.hpp"

namespace weir::jvm {
namespace {

/// As in Bridge.java.
enum class FrameKind : uint8_t { answer, pulse, bad_input, bad_environment, missing_class };

/// A JVM that is at work sends a pulse each second.
constexpr int frozen_after_seconds = 30;
/// Java's arrays hold no more than twice this.
constexpr size_t most_request_bytes = 1 << 30;

}  // namespace

/// Reading and writing are false once the other end has closed or gone silent.
class Channel::Socket {
public:
  explicit Socket(OwnedDescriptor descriptor) : descriptor_{std::move(descriptor)} {}

  bool is_silent() const { return silence_ >= frozen_after_seconds * millis_per_second; }

  bool gets_ready(short event, Millis patience) {
    pollfd socket{.fd = descriptor_.number(), .events = event};
    if (poll(&socket, 1, static_cast<int>(patience)) != 0) return true;
    silence_ += patience;
    return false;
  }

  bool write(std::string_view bytes) {
    return transfer(bytes.size(), POLLOUT, [&](size_t done) {
      return send(descriptor_.number(), &bytes[done], bytes.size() - done, MSG_NOSIGNAL);
    });
  }

  bool read(std::string& bytes, size_t size) {
    bytes.resize(size);
    return transfer(size, POLLIN,
                    [&](size_t done) { return recv(descriptor_.number(), &bytes[done], size - done, 0); });
  }

  void await_closing() {
    std::string nothing;
    if (shutdown(descriptor_.number(), SHUT_WR) == 0) read(nothing, 1);
  }

private:
  bool transfer(size_t size, short event, const auto& move_from) {
    for (size_t done = 0; done < size;) {
      const ssize_t moved = move_from(done);
      if (moved > 0) {
        done += moved;
        silence_ = 0;
      } else if (moved == 0 || errno != EAGAIN || !await(event)) {
        return false;
      }
    }
    return true;
  }

  // Second by second, so that a time in which this process was stopped too counts for little.
  bool await(short event) {
    while (!is_silent()) {
      if (gets_ready(event, millis_per_second)) return true;
    }
    return false;
  }

  OwnedDescriptor descriptor_;
  Millis silence_ = 0;
};

Request& Request::add(Cell cell) {
  cells_.add(cell);
  return *this;
}

Request& Request::add(std::span<const Cell> cells) {
  for (const Cell& cell : cells) add(cell);
  return *this;
}

Request& Request::list(std::span<const std::string> texts) {
  integer(std::ssize(texts));
  for (const std::string& item : texts) text(item);
  return *this;
}

Request& Request::list(std::span<const int> integers) {
  integer(std::ssize(integers));
  for (const int item : integers) integer(item);
  return *this;
}

Answer::Answer(std::string bytes)
    : bytes_{std::make_shared<const std::string>(std::move(bytes))}, cells_{Cells::list(*bytes_)} {}

std::string_view Answer::take_text() {
  const std::string_view text = cells_.back().text;
  cells_.pop_back();
  return text;
}

int64_t Answer::take_integer() { return parse_integer(take_text()).value(); }

Channel::Channel(std::shared_ptr<Process> process, Peer peer)
    : process_{std::move(process)},
      peer_{std::move(peer)},
      socket_{std::make_unique<Socket>(process_->connect())} {
  finish();
  was_greeted_ = true;
}

Channel::~Channel() {
  if (!awaits_answer_) socket_->await_closing();
}

Answer Channel::call(const Request& request) {
  start(request);
  return finish();
}

void Channel::start(const Request& request) {
  if (awaits_answer_) finish();
  const std::string_view bytes = request.bytes();
  if (bytes.size() > most_request_bytes)
    throw Error{"cannot hand Java over 1 GiB at once"}.within(peer_.name);
  awaits_answer_ = true;
  if (!socket_->write(bytes_of(static_cast<uint32_t>(bytes.size()))) || !socket_->write(bytes))
    fail_for_silence();
}

Answer Channel::finish() {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds{timeout_.millis};
  for (;;) {
    if (std::optional<Answer> answer = read_frame()) return std::move(*answer);
    if (timeout_.millis > 0 && std::chrono::steady_clock::now() > deadline)
      throw environment_error("no answer in {} s", timeout_.millis / millis_per_second).within(peer_.name);
  }
}

std::optional<Answer> Channel::try_finish(Millis patience) {
  if (!socket_->gets_ready(POLLIN, patience) && !socket_->is_silent()) return std::nullopt;
  return read_frame();
}

std::optional<Answer> Channel::read_frame() {
  std::string head;
  std::string body;
  if (!socket_->read(head, 1 + sizeof(uint32_t)) || !socket_->read(body, load<uint32_t>(&head[1])))
    fail_for_silence();
  const auto kind = static_cast<FrameKind>(head[0]);
  if (kind == FrameKind::pulse) return std::nullopt;
  awaits_answer_ = false;
  Answer answer{std::move(body)};
  if (kind == FrameKind::answer) return answer;
  throw Error{std::string{answer.take_text()},
              kind == FrameKind::bad_environment ? Error::Cause::environment : Error::Cause::input}
      .within(peer_.name)
      .hint(kind == FrameKind::missing_class ? peer_.jar_advice : "");
}

// Whoever tries again must find the JVM dead, and so start another.
void Channel::fail_for_silence() const {
  if (socket_->is_silent()) {
    process_->kill();
    throw environment_error("Java gave no sign of life for {} s, and was killed", frozen_after_seconds)
        .within(peer_.name);
  }
  const std::optional<std::string> ending = process_->await_end(5 * millis_per_second);
  if (!ending) throw environment_error("Java has closed the channel").within(peer_.name);
  if (was_greeted_ || ending->starts_with("signal"))
    throw environment_error("Java has ended with {}", *ending).within(peer_.name);
  const bool lacks_class =
      ending->ends_with("does not exist") || ending->find("cannot access") != std::string::npos;
  throw input_error("Java did not start, but ended with {}", *ending)
      .within(peer_.name)
      .hint(lacks_class ? peer_.jar_advice : "weir needs Java 17 or later, with the module jdk.compiler");
}

}  // namespace weir::jvm
