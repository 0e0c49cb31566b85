// What libFuzzer calls.
#include <array>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "tests/fuzz/target.hpp"
#include "tests/support/files.hpp"

namespace {

/// An input may name any host, so asking for a socket is a crash.
void forbid_sockets() {
  auto filter = std::to_array<sock_filter>({BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                                            BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 0, 1),
                                            BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
                                            BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)});
  const sock_fprog program{filter.size(), filter.data()};
  if (std::signal(SIGSYS, [](int) { std::abort(); }) == SIG_ERR ||
      prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0) {
    throw std::system_error{errno, std::generic_category(), "cannot forbid sockets"};
  }
}

void write_seeds(const std::string& folder) {
  for (int number = 0; const std::string& seed : weir::fuzz::seeds())
    weir::test::write_file(folder + "/seed-" + std::to_string(++number), seed);
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  forbid_sockets();
  if (const char* corpus = std::getenv("WEIR_SEEDS_INTO")) write_seeds(corpus);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
  weir::fuzz::run({bytes, size});
  return 0;
}
