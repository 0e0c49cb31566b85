#pragma once

#include <cstdio>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>

#include "weir/result_printer.hpp"

namespace weir::cli {

/// `path` may be `-`, for standard input.
Script read_script(const std::string& path);

void write_to_standard_error(std::string_view text);

bool is_terminal(std::FILE* stream);
ScreenSize screen_size(std::FILE* terminal);

/// Standard output and standard error, shared by results, notices, print sinks and a line of progress.
/// Thread-safe.
class Console {
public:
  /// Prints results to standard output, and notices to standard error.
  std::unique_ptr<SessionListener> make_printer(ResultStyle style);
  /// Takes the session's print sinks and notices, and stops its jobs if nobody reads standard output any
  /// more. The console must outlive the session, and the jobs must end before the session does.
  void attach(Session& session);

  /// Takes whole lines.
  void write(std::FILE* stream, std::string_view text);
  bool is_closed() const;

  /// Keeps a line below all else, if standard error is a terminal. An empty one removes it.
  void show_status(std::string_view line);

  /// While it lives, text for the terminal waits, since something else is drawing there.
  class Hold {
  public:
    /// `on_text` is called when there is more.
    Hold(Console& console, std::function<void()> on_text);
    Hold(const Hold&) = delete;
    Hold& operator=(const Hold&) = delete;
    ~Hold();

  private:
    Console& console_;
  };

  std::string take_held();
  /// The last line for standard error among what is held.
  std::string held_notice() const;

private:
  /// What waits for the terminal. A job must not wait with it, so past a limit lines are only counted.
  struct Held {
    void add(std::string_view lines, bool is_notice);
    std::string take();

    std::string text;
    std::string last_notice;
    size_t skipped_lines = 0;
  };

  void erase_status();

  const bool output_is_terminal_ = is_terminal(stdout);
  const bool error_is_terminal_ = is_terminal(stderr);
  mutable std::mutex mutex_;
  std::function<void()> on_closed_;
  bool closed_ = false;
  bool shows_status_ = false;
  /// Set during a `Hold`.
  std::function<void()> on_held_;
  Held held_;
};

}  // namespace weir::cli
