#include "clients/jvm/process.hpp"

#include <array>
#include <csignal>
#include <cstdlib>
#include <future>
#include <utility>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "clients/files/descriptor.hpp"
#include "clients/files/settings.hpp"
#include "clients/jvm/spawn.hpp"
#include "core/ascii.hpp"
#include "core/errors.hpp"
#include "core/wording.hpp"

namespace weir::jvm {
namespace {

constexpr Millis closing_time = 10'000;
constexpr int source_descriptor = 3;

std::string path_of(int descriptor) { return fmt::format("/proc/self/fd/{}", descriptor); }

/// `call` is `bind` or `connect`.
int at_path(decltype(&connect) call, const OwnedDescriptor& socket, const std::string& path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  return call(socket.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address);
}

OwnedDescriptor new_socket() { return OwnedDescriptor{socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)}; }

/// Gives a descriptor of the socket's file, which is removed at once and can then be reached only through
/// that.
OwnedDescriptor listen_privately(const OwnedDescriptor& listener) {
  std::string folder = environment_variable({"TMPDIR"}).value_or("/tmp") + "/weir-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) throw file_failure("create", folder);
  // The folder's own path may be too long for a socket.
  const Descriptor opened{folder, O_PATH};
  const std::string path = path_of(opened.number()) + "/socket";
  const bool listens = at_path(bind, listener, path) == 0 && listen(listener.number(), SOMAXCONN) == 0;
  const int file = listens ? open(path.c_str(), O_PATH | O_CLOEXEC) : -1;
  const int code = errno;
  unlink(path.c_str());
  rmdir(folder.c_str());
  if (file < 0) throw file_failure("make a socket in", folder, code);
  return OwnedDescriptor{file};
}

OwnedDescriptor in_memory(std::string_view text) {
  OwnedDescriptor file{memfd_create("source", MFD_CLOEXEC)};
  Descriptor{path_of(file.number()), O_WRONLY}.write(text);
  return file;
}

std::vector<std::string> java_command(const std::vector<std::string>& class_path) {
  const std::optional<std::string> home = environment_variable({"JAVA_HOME"});
  return {home ? *home + "/bin/java" : "java", "-XX:+ExitOnOutOfMemoryError", "-XX:-UsePerfData",
          "-Duser.timezone=UTC", "--class-path",
          // An empty one would stand for the working directory.
          class_path.empty() ? "/nonexistent" : joined(class_path, ":"), "--source", "17",
          path_of(source_descriptor)};
}

/// Reads to the end, and gives the first line that may tell of a failure. The JVM starts by repeating the
/// options of its environment, which may hold passwords.
std::string last_words(const OwnedDescriptor& output) {
  constexpr size_t most_kept = 1 << 16;
  std::string kept;
  std::array<char, 4096> piece{};
  for (ssize_t size = 0; (size = read(output.number(), piece.data(), piece.size())) > 0;) {
    if (kept.size() < most_kept) kept.append(piece.data(), size);
  }
  for (size_t start = 0, end = 0; (end = kept.find('\n', start)) != std::string::npos; start = end + 1) {
    std::string_view line = ascii::trim(std::string_view{kept}.substr(start, end - start));
    if (line.starts_with(path_of(source_descriptor))) line.remove_prefix(line.find(' ') + 1);
    const bool is_noise = line.size() < 2 || line.find("Picked up ") != std::string_view::npos ||
                          ascii::lower(line).find("warning") != std::string::npos;
    if (!is_noise) return fmt::format(": {}", line);
  }
  return "";
}

}  // namespace

OwnedDescriptor::OwnedDescriptor(int number) : number_{number} {
  if (number < 0) throw file_failure("open", "a channel to Java");
}

OwnedDescriptor::OwnedDescriptor(OwnedDescriptor&& other) noexcept
    : number_{std::exchange(other.number_, -1)} {}

OwnedDescriptor& OwnedDescriptor::operator=(OwnedDescriptor&& other) noexcept {
  std::swap(number_, other.number_);
  return *this;
}

OwnedDescriptor::~OwnedDescriptor() {
  if (number_ >= 0) close(number_);
}

Process::Process(std::string_view source, const std::vector<std::string>& class_path)
    : Process{new_socket(), source, class_path} {}

// The JVM is left with the only listener and the only writing end of its output, so both show when it ends.
Process::Process(OwnedDescriptor listener, std::string_view source,
                 const std::vector<std::string>& class_path)
    : address_{listen_privately(listener)} {
  std::array ends{-1, -1};
  OwnedDescriptor reading{pipe2(ends.data(), O_CLOEXEC) == 0 ? ends[0] : -1};
  const OwnedDescriptor writing{ends[1]};
  const OwnedDescriptor program = in_memory(source);
  const std::vector<std::string> command = java_command(class_path);

  std::promise<pid_t> spawning;
  std::future<pid_t> spawned = spawning.get_future();
  parent_ = std::thread{[&, result = std::move(spawning), output = std::move(reading)]() mutable {
    try {
      const pid_t id = spawn_dependent(
          command, std::array{listener.number(), writing.number(), writing.number(), program.number()});
      result.set_value(id);
      await_child(id, output);
    } catch (const std::system_error&) {
      result.set_exception(std::current_exception());
    }
  }};
  try {
    id_ = spawned.get();
  } catch (const std::system_error& failure) {
    parent_.join();
    throw input_error("cannot run `{}`: {}", command.front(), failure.code().message())
        .hint("install Java 17 or later, such as Debian's default-jre-headless, or set JAVA_HOME");
  }
}

Process::~Process() {
  signal(SIGHUP);
  if (!await_end(closing_time)) signal(SIGKILL);
  parent_.join();
  waitpid(id_, nullptr, WNOHANG);
}

// The child is reaped only by the destructor, so that until then its id cannot pass to another process.
void Process::await_child(pid_t id, const OwnedDescriptor& output) {
  const std::string words = last_words(output);
  siginfo_t end{};
  waitid(P_PID, id, &end, WEXITED | WNOWAIT);
  const std::scoped_lock lock{mutex_};
  ending_ = fmt::format("{} {}{}", end.si_code == CLD_EXITED ? "status" : "signal", end.si_status, words);
  ended_.notify_all();
}

OwnedDescriptor Process::connect() const {
  OwnedDescriptor socket = new_socket();
  fcntl(socket.number(), F_SETFL, O_NONBLOCK);
  at_path(::connect, socket, path_of(address_.number()));
  return socket;
}

void Process::kill() {
  signal(SIGKILL);
  await_end(closing_time);
}

// To the whole group, since `java` may be a script.
void Process::signal(int number) {
  const std::scoped_lock lock{mutex_};
  if (!ending_) ::kill(-id_, number);
}

std::optional<std::string> Process::await_end(Millis patience) {
  std::unique_lock lock{mutex_};
  ended_.wait_for(lock, std::chrono::milliseconds{patience}, [this] { return ending_.has_value(); });
  return ending_;
}

}  // namespace weir::jvm
