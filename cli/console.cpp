#include "cli/console.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/jobs.hpp"
#include "cli/text.hpp"
#include "core/ascii.hpp"
#include "sinks/print/print.hpp"

namespace weir::cli {
namespace {

Error system_error(const std::string& what) {
  return Error{what + ": " + std::generic_category().message(errno), Error::Cause::environment};
}

bool put(std::FILE* stream, std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
}

}  // namespace

Script read_script(const std::string& path) {
  const bool is_standard_input = path == "-";
  Script script{is_standard_input ? "<stdin>" : path};
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> opened{
      is_standard_input ? nullptr : std::fopen(path.c_str(), "rb"), std::fclose};
  std::FILE* file = is_standard_input ? stdin : opened.get();
  if (file == nullptr) throw system_error("cannot open " + path);
  std::array<char, BUFSIZ> chunk{};
  while (std::feof(file) == 0 && script.text.size() <= Session::max_script_size) {
    script.text.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file));
    if (std::ferror(file) != 0) throw system_error("cannot read " + script.name);
  }
  return script;
}

void write_to_standard_error(std::string_view text) { put(stderr, text); }

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

ScreenSize screen_size(std::FILE* terminal) {
  winsize size{};
  const bool known = ioctl(fileno(terminal), TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0;
  return known ? ScreenSize{size.ws_row, size.ws_col} : ScreenSize{24, 80};
}

std::unique_ptr<SessionListener> Console::make_printer(ResultStyle style) {
  TextOutput output{[this](std::string_view text) { write(stdout, text); },
                    [this](std::string_view text) { write(stderr, text); }};
  if (output_is_terminal_) output.screen_size = [] { return screen_size(stdout); };
  return make_result_printer(style, std::move(output));
}

void Console::attach(Session& session) {
  session.add_connector(
      print_connector([this](std::FILE* stream, std::string_view text) { write(stream, text); }));
  session.on_notice([this](const std::string& text) { write(stderr, "note: " + text + "\n"); });
  const std::scoped_lock lock{mutex_};
  on_closed_ = [&session] { stop_everything(session); };
}

void Console::write(std::FILE* stream, std::string_view text) {
  std::unique_lock lock{mutex_};
  if (on_held_ && (stream == stdout ? output_is_terminal_ : error_is_terminal_)) {
    held_.add(text, stream == stderr);
    return on_held_();
  }
  if (stream == stderr || output_is_terminal_) erase_status();
  if (put(stream, text) || stream == stderr) return;
  // A terminal that has hung up gives EIO.
  if (errno != EPIPE && (errno != EIO || !output_is_terminal_)) throw system_error("cannot write the result");
  if (std::exchange(closed_, true) || !on_closed_) return;
  lock.unlock();
  on_closed_();
}

bool Console::is_closed() const {
  const std::scoped_lock lock{mutex_};
  return closed_;
}

void Console::show_status(std::string_view line) {
  const std::scoped_lock lock{mutex_};
  if (!error_is_terminal_ || on_held_) return;
  if (line.empty()) return erase_status();
  shows_status_ = true;
  put(stderr, "\r" + window_on(line, 0, screen_size(stderr).columns - 1));
}

void Console::erase_status() {
  if (std::exchange(shows_status_, false)) put(stderr, "\r\x1b[K");
}

Console::Hold::Hold(Console& console, std::function<void()> on_text) : console_{console} {
  const std::scoped_lock lock{console_.mutex_};
  console_.erase_status();
  console_.on_held_ = std::move(on_text);
}

Console::Hold::~Hold() {
  const std::scoped_lock lock{console_.mutex_};
  console_.on_held_ = nullptr;
  put(stdout, console_.held_.take());
}

std::string Console::take_held() {
  const std::scoped_lock lock{mutex_};
  return held_.take();
}

std::string Console::held_notice() const {
  const std::scoped_lock lock{mutex_};
  return held_.last_notice;
}

void Console::Held::add(std::string_view lines, bool is_notice) {
  // Notices get room of their own, so that a print sink cannot crowd them out.
  const size_t room = (is_notice ? 2U : 1U) << 20U;
  if (text.size() < room) {
    text += lines;
  } else {
    skipped_lines += std::ranges::count(lines, '\n');
  }
  if (!is_notice) return;
  lines = ascii::trim(lines);
  last_notice = lines.substr(lines.rfind('\n') + 1);
}

std::string Console::Held::take() {
  Held taken = std::exchange(*this, {});
  if (taken.skipped_lines > 0)
    taken.text +=
        "note: the terminal had no room for " + counted_in_groups(taken.skipped_lines, "line") + "\n";
  return std::move(taken.text);
}

}  // namespace weir::cli
