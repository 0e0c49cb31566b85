#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace weir::jvm {

class Process;

/// The Java sources that the build has put into the library.
enum class Program : uint8_t { jdbc, kudu };

/// The JVM that all tables of one connector share in a session, so that an embedded database is opened once
/// and no statement waits for Java to start again. Thread-safe.
class Machine {
public:
  explicit Machine(Program program) : program_{program} {}

  /// Starts one if there is none yet, if it has died, or if it has another class path.
  std::shared_ptr<Process> running(const std::vector<std::string>& class_path);

private:
  Program program_;
  std::mutex mutex_;
  std::shared_ptr<Process> process_;
  std::vector<std::string> class_path_;
};

}  // namespace weir::jvm
