#include "cli/console.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include <sys/ioctl.h>
#include <unistd.h>

namespace weir::cli {
namespace {

Error system_error(const std::string& what) {
  return Error{what + ": " + std::generic_category().message(errno), Error::Cause::environment};
}

/// Goes through `stdout`, so that results and the lines of a print sink are never mixed.
void write_result(std::string_view text, const std::function<void()>& on_closed) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return;
  if (errno != EPIPE) throw system_error("cannot write the result");
  on_closed();
}

ScreenSize screen_size() {
  winsize size{};
  const bool known = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0;
  return known ? ScreenSize{size.ws_row, size.ws_col} : ScreenSize{24, 80};
}

ResultStyle style_named(std::string_view name, bool is_terminal) {
  if (name == "csv") return ResultStyle::csv;
  if (name == "json") return ResultStyle::json;
  return name == "table" || (name.empty() && is_terminal) ? ResultStyle::table : ResultStyle::tableau;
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

void write_to_standard_error(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

std::unique_ptr<SessionListener> make_console(std::string_view style, std::function<void()> on_closed) {
  const bool is_terminal = isatty(STDOUT_FILENO) != 0;
  TextOutput output{
      [on_closed = std::move(on_closed)](std::string_view text) { write_result(text, on_closed); },
      write_to_standard_error};
  if (is_terminal) output.screen_size = screen_size;
  return make_result_printer(style_named(style, is_terminal), std::move(output));
}

}  // namespace weir::cli
