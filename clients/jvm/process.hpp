#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include <sys/types.h>

#include "weir/values.hpp"

namespace weir::jvm {

/// Closes a file descriptor.
class OwnedDescriptor {
public:
  /// Takes what a system call has returned, and throws if that is a failure.
  explicit OwnedDescriptor(int number);
  OwnedDescriptor(OwnedDescriptor&& other) noexcept;
  OwnedDescriptor& operator=(OwnedDescriptor&& other) noexcept;
  OwnedDescriptor(const OwnedDescriptor&) = delete;
  OwnedDescriptor& operator=(const OwnedDescriptor&) = delete;
  ~OwnedDescriptor();

  int number() const { return number_; }

private:
  int number_;
};

/// A JVM that compiles and runs one file of source. It listens on its standard input, a socket that has no
/// name by which others could reach it. It dies with this process, however that ends, and leaves no file
/// behind.
class Process {
public:
  /// Returns without waiting for Java to be ready. Throws if there is none.
  Process(std::string_view source, const std::vector<std::string>& class_path);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  Process(Process&&) = delete;
  Process& operator=(Process&&) = delete;
  /// Gives embedded databases some seconds to close.
  ~Process();

  /// A socket that does not block. It is closed, or unconnected, if the JVM has ended.
  OwnedDescriptor connect() const;
  void kill();
  /// How it ended, with what it said. Unset if it still runs after `patience`.
  std::optional<std::string> await_end(Millis patience);

private:
  Process(OwnedDescriptor listener, std::string_view source, const std::vector<std::string>& class_path);
  void await_child(pid_t id, const OwnedDescriptor& output);
  void signal(int number);

  OwnedDescriptor address_;
  std::mutex mutex_;
  std::condition_variable ended_;
  pid_t id_ = 0;
  std::optional<std::string> ending_;
  /// The kernel ties a child's life to the thread that started it, so that thread must last.
  std::thread parent_;
};

}  // namespace weir::jvm
