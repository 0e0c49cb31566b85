#pragma once

#include <functional>

#include "actors/messages.hpp"

namespace weir::actors {

/// The far end of a channel.
struct Link {
  TaskId task;
  Slot slot;
};

/// Carries one job's messages, so that only its implementation knows CAF. Any thread may send, without
/// waiting. One sender's messages to one receiver stay in order; those to an actor that has gone are lost.
class Post {
public:
  virtual ~Post() = default;

  virtual void send_down(Link to, Element element) = 0;
  virtual void send_up(Link to, Feedback feedback) = 0;
  virtual void instruct(TaskId task, Instruction instruction) = 0;
  virtual void report(Report report) = 0;
  /// Runs `decode`, which must not throw, on a free thread, and sends the result to the source `task`.
  virtual void decode_aside(TaskId task, std::function<Decoded()> decode) = 0;
  /// Whether a task runs in another process, so that it is sent copies of batches.
  virtual bool is_far(TaskId /*task*/) const { return false; }
};

}  // namespace weir::actors
