#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "clients/cells/cells.hpp"
#include "weir/options.hpp"

namespace weir::jvm {

class Process;
using cells::Cell;
using cells::Cells;

/// A verb and its arguments.
class Request {
public:
  explicit Request(std::string_view verb) { text(verb); }

  Request& add(Cell cell);
  Request& add(std::span<const Cell> cells);
  Request& text(std::string_view value) { return add({Cell::Kind::text, value}); }
  Request& integer(int64_t value) { return add({Cell::Kind::integer, std::to_string(value)}); }
  Request& boolean(bool value) { return add({Cell::Kind::boolean, value ? "1" : "0"}); }
  /// These put their count first.
  Request& list(std::span<const std::string> texts);
  Request& list(std::span<const int> integers);

  Cells& cells() { return cells_; }
  std::string_view bytes() const { return cells_.bytes(); }

private:
  Cells cells_;
};

/// Rows, and then what is to be said about them.
class Answer {
public:
  Answer() = default;
  explicit Answer(std::string bytes);

  /// Valid while this or a copy lives.
  std::span<const Cell> cells() const { return cells_; }
  /// These take the last cell off.
  std::string_view take_text();
  int64_t take_integer();
  bool take_boolean() { return take_text() == "1"; }

private:
  std::shared_ptr<const std::string> bytes_;
  std::vector<Cell> cells_;
};

/// A blocking conversation with a `Service` of Bridge.java. Every failure is an `Error`, and ends its use.
class Channel {
public:
  struct Peer {
    /// What errors are said to be within.
    std::string name;
    /// The hint for when Java lacks a class.
    std::string jar_advice;
  };

  /// Waits for the JVM to be ready.
  Channel(std::shared_ptr<Process> process, Peer peer);
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  Channel(Channel&&) = delete;
  Channel& operator=(Channel&&) = delete;
  /// Waits for the service to close, unless it is at work.
  ~Channel();

  /// How long an answer may take from now on. 0: for as long as the JVM shows signs of life.
  void set_timeout(Duration timeout) { timeout_ = timeout; }
  Answer call(const Request& request);
  /// Returns while the service works. The next request waits for that, and throws its error.
  void start(const Request& request);
  /// The answer to the request that was started.
  Answer finish();
  /// The same, but unset if it has not come within `patience`. The time-out does not apply.
  std::optional<Answer> try_finish(Millis patience);

private:
  class Socket;

  /// Unset if it is a pulse.
  std::optional<Answer> read_frame();
  [[noreturn]] void fail_for_silence() const;

  std::shared_ptr<Process> process_;
  Peer peer_;
  std::unique_ptr<Socket> socket_;
  Duration timeout_;
  bool awaits_answer_ = true;
  bool was_greeted_ = false;
};

}  // namespace weir::jvm
