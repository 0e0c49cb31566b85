#include "tests/support/server_control.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "core/ascii.hpp"

namespace weir::test {
namespace {

std::string from_environment(const std::string& variable) {
  const char* value = std::getenv(variable.c_str());
  if (value == nullptr) throw std::runtime_error{variable + " is not set: run this under tests/servers/run"};
  return value;
}

/// What went wrong, or `ok`.
std::string ask(const std::string& request) {
  sockaddr_un address{.sun_family = AF_UNIX};
  from_environment("WEIR_TEST_CONTROL")
      .copy(static_cast<char*>(address.sun_path), sizeof address.sun_path - 1);
  const int control = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  std::array<char, 8192> answer{};
  const bool answered = connect(control, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0 &&
                        send(control, request.data(), request.size(), MSG_NOSIGNAL) > 0 &&
                        recv(control, answer.data(), answer.size() - 1, MSG_WAITALL) > 0;
  close(control);
  return answered ? answer.data() : "tests/servers/run did not answer `" + request + '`';
}

}  // namespace

std::string server_address(const std::string& name) {
  return from_environment("WEIR_TEST_" + ascii::upper(name));
}

std::string server_folder(const std::string& name) { return server_address(name + "_folder"); }

ServerOutage::ServerOutage(std::string name) : name_{std::move(name)} {
  if (const std::string answer = ask("stop " + name_); answer != "ok") throw std::runtime_error{answer};
}

ServerOutage::~ServerOutage() {
  if (const std::string answer = ask("start " + name_); answer != "ok") std::puts(answer.c_str());
}

}  // namespace weir::test
