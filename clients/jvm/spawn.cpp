#include "clients/jvm/spawn.hpp"

#include <cerrno>
#include <csignal>
#include <system_error>

#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace weir::jvm {
namespace {

struct Launch {
  std::vector<char*> words;
  std::vector<int> descriptors;
  pid_t parent = getpid();
  int failure = 0;
};

bool place(std::vector<int>& descriptors) {
  const auto count = static_cast<int>(descriptors.size());
  // One may have the number that another is to get.
  for (int& descriptor : descriptors) descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, count);
  for (int number = 0; number < count; ++number) {
    if (dup2(descriptors[number], number) < 0) return false;
  }
  close_range(count, ~0U, 0);
  return true;
}

/// Runs in the parent's memory, and so makes nothing but system calls.
int become_program(void* argument) {
  Launch& launch = *static_cast<Launch*>(argument);
  if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == launch.parent && setsid() >= 0 &&
      place(launch.descriptors)) {
    for (int number = 1; number < NSIG; ++number) std::signal(number, number == SIGTERM ? SIG_IGN : SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, nullptr);
    execvp(launch.words.front(), launch.words.data());
  }
  launch.failure = errno;
  _exit(1);
}

}  // namespace

// posix_spawn cannot ask for the signal at the parent's death, and fork would copy the page tables of all
// state.
pid_t spawn_dependent(std::vector<std::string> command, std::span<const int> descriptors) {
  Launch launch{.descriptors = {descriptors.begin(), descriptors.end()}};
  for (std::string& word : command) launch.words.push_back(word.data());
  launch.words.push_back(nullptr);

  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, nullptr);
  std::vector<std::max_align_t> stack(8192);
  const pid_t id =
      clone(become_program, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK | SIGCHLD, &launch);
  if (id < 0) throw std::system_error{errno, std::generic_category()};
  if (launch.failure == 0) return id;
  waitpid(id, nullptr, 0);
  throw std::system_error{launch.failure, std::generic_category()};
}

}  // namespace weir::jvm
