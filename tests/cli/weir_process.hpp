#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <vector>

#include <sys/types.h>

#include "tests/support/files.hpp"

namespace weir::test {

/// The `weir` program, started with these arguments. If it still runs when this is destroyed, it is killed.
class WeirProcess {
public:
  struct Ending {
    /// -1 if a signal killed it.
    int status = 0;
    /// What had not been read yet.
    std::string output;
    std::string errors;
  };

  explicit WeirProcess(std::vector<std::string> arguments, const std::string& input = "");
  WeirProcess(const WeirProcess&) = delete;
  WeirProcess& operator=(const WeirProcess&) = delete;
  ~WeirProcess();

  /// Empty at the end of the output.
  std::string read_line();
  void close_output() { output_.reset(); }
  void signal(int number) const;
  /// As a full disk would, this makes the program's writes fail past so many bytes of a file.
  void limit_file_size(size_t bytes) const;
  bool has_exited() const;
  Ending wait();
  /// Reads none of the output, which may leave the program blocked.
  int wait_for_status();

private:
  TemporaryFolder folder_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> output_{nullptr, std::fclose};
  pid_t id_ = 0;
};

}  // namespace weir::test
