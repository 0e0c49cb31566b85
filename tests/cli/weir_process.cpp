#include "tests/cli/weir_process.hpp"

#include <array>
#include <csignal>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace weir::test {

WeirProcess::WeirProcess(std::vector<std::string> arguments, const std::string& input) {
  write_file(folder_ / "input", input);
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error{errno, std::generic_category()};
  output_.reset(fdopen(ends[0], "r"));

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, (folder_ / "input").c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&files, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, (folder_ / "errors").c_str(), O_WRONLY | O_CREAT,
                                   S_IRWXU);

  arguments.insert(arguments.begin(), WEIR_PROGRAM);
  std::vector<char*> words(arguments.size() + 1);
  for (size_t i = 0; i < arguments.size(); ++i) words[i] = arguments[i].data();
  const int failure = posix_spawn(&id_, WEIR_PROGRAM, &files, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  close(ends[1]);
  if (failure != 0) throw std::system_error{failure, std::generic_category()};
}

WeirProcess::~WeirProcess() {
  if (id_ == 0) return;
  signal(SIGKILL);
  wait_for_status();
}

std::string WeirProcess::read_line() {
  std::string line;
  while (output_ && !line.ends_with('\n')) {
    const int next = std::fgetc(output_.get());
    if (next == EOF) break;
    line += static_cast<char>(next);
  }
  return line;
}

void WeirProcess::signal(int number) const {
  if (id_ != 0) kill(id_, number);
}

void WeirProcess::limit_file_size(size_t bytes) const {
  const rlimit limit{bytes, bytes};
  if (id_ != 0) prlimit(id_, RLIMIT_FSIZE, &limit, nullptr);
}

bool WeirProcess::has_exited() const {
  // WNOWAIT leaves the status for `wait`.
  siginfo_t child{};
  return id_ == 0 || waitid(P_PID, static_cast<id_t>(id_), &child, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         child.si_signo == SIGCHLD;
}

WeirProcess::Ending WeirProcess::wait() {
  std::string output;
  for (std::string line = read_line(); !line.empty(); line = read_line()) output += line;
  return {wait_for_status(), output, read_file(folder_ / "errors")};
}

int WeirProcess::wait_for_status() {
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

}  // namespace weir::test
