#include "cli/shell/terminal.hpp"

#include <array>
#include <csignal>
#include <cstdlib>

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "cli/console.hpp"
#include "cli/stop_signals.hpp"

namespace weir::cli {
namespace {

using Kind = Terminal::Event::Kind;

constexpr std::string_view bracket_pastes = "\x1b[?2004h";
constexpr std::string_view plain_pastes = "\x1b[?2004l";
/// These also hide and show the cursor.
constexpr std::string_view alternate_screen = "\x1b[?1049h\x1b[?25l";
constexpr std::string_view main_screen = "\x1b[?25h\x1b[?1049l";

sigset_t terminal_signals() { return signal_set({SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP, SIGWINCH}); }

termios current_mode() {
  termios mode{};
  tcgetattr(STDIN_FILENO, &mode);
  return mode;
}

}  // namespace

bool Terminal::is_available() {
  const char* type = std::getenv("TERM");
  return is_terminal(stdin) && is_terminal(stdout) && (type == nullptr || std::string_view{type} != "dumb");
}

void Terminal::block_signals() {
  const sigset_t signals = terminal_signals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

Terminal::Terminal() : original_{current_mode()}, wakes_{eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)} {
  const sigset_t signals = terminal_signals();
  signals_ = signalfd(-1, &signals, SFD_CLOEXEC);
  if (signals_ < 0 || wakes_ < 0) throw Error{"cannot watch the terminal: too many files are open"};
  termios keys = original_;
  keys.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
  keys.c_iflag &= ~static_cast<tcflag_t>(ICRNL);
  keys.c_cc[VMIN] = 1;
  keys.c_cc[VTIME] = 0;
  take_over(keys);
}

Terminal::~Terminal() {
  restore();
  close(signals_);
  close(wakes_);
}

Terminal::Event Terminal::wait(std::optional<Millis> patience) {
  std::array<pollfd, 3> sources{
      {{signals_, POLLIN}, {has_input_ ? STDIN_FILENO : -1, POLLIN}, {wakes_, POLLIN}}};
  poll(sources.data(), sources.size(), static_cast<int>(patience.value_or(-1)));
  const auto& [signal, input, woken] = sources;
  if (signalfd_siginfo info{}; signal.revents != 0 && read(signals_, &info, sizeof info) > 0)
    return on_signal(static_cast<int>(info.ssi_signo));
  if (input.revents != 0) {
    std::array<char, BUFSIZ> bytes{};
    const ssize_t size = read(STDIN_FILENO, bytes.data(), bytes.size());
    if (size > 0) return {Kind::input, {bytes.data(), static_cast<size_t>(size)}};
    has_input_ = false;
    closing_ = true;
    return {Kind::close};
  }
  eventfd_t count = 0;
  eventfd_read(wakes_, &count);
  return {Kind::wake};
}

Terminal::Event Terminal::on_signal(int number) {
  switch (number) {
    case SIGINT: keyboard_.clear(); return {Kind::interrupt};
    case SIGWINCH: return {Kind::redraw};
    case SIGTSTP: {
      const termios mode = current_mode();
      restore();
      raise(SIGSTOP);
      take_over(mode);
      return {Kind::redraw};
    }
    case SIGQUIT: restore(); exit_as_killed_by(number);
    default: closing_ = true; return {Kind::close};
  }
}

void Terminal::wake() const { eventfd_write(wakes_, 1); }

void Terminal::draw(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

void Terminal::take_over(const termios& mode) const {
  tcsetattr(STDIN_FILENO, TCSADRAIN, &mode);
  draw(bracket_pastes);
  if (full_screen_) draw(alternate_screen);
}

void Terminal::restore() const {
  if (full_screen_) draw(main_screen);
  draw(plain_pastes);
  tcsetattr(STDIN_FILENO, TCSADRAIN, &original_);
}

Terminal::FullScreen::FullScreen(Terminal& terminal) : terminal_{terminal} {
  terminal_.full_screen_ = true;
  draw(alternate_screen);
}

Terminal::FullScreen::~FullScreen() {
  terminal_.full_screen_ = false;
  draw(main_screen);
}

}  // namespace weir::cli
