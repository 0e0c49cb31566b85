#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <termios.h>

#include "cli/shell/keyboard.hpp"
#include "weir/values.hpp"

namespace weir::cli {

/// Has the terminal give keys one by one and unechoed, and turns signals into events. It restores the
/// terminal when it is destroyed, and before a signal suspends or kills the process.
class Terminal {
public:
  struct Event {
    enum class Kind : uint8_t {
      input,
      /// `wake` was called, or time ran out.
      wake,
      /// The screen has another size, or has been used by another program.
      redraw,
      /// Ctrl-C.
      interrupt,
      /// See `is_closing`.
      close,
    };

    Kind kind;
    std::string bytes;
  };

  /// While it lives, the alternate screen is shown.
  class FullScreen {
  public:
    explicit FullScreen(Terminal& terminal);
    FullScreen(const FullScreen&) = delete;
    FullScreen& operator=(const FullScreen&) = delete;
    ~FullScreen();

  private:
    Terminal& terminal_;
  };

  /// Whether both ends are a terminal that can move its cursor.
  static bool is_available();
  /// It must be called before any other thread starts, as threads inherit the signals that they block.
  static void block_signals();

  Terminal();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal();

  Event wait(std::optional<Millis> patience = std::nullopt);
  /// Any thread may call it.
  void wake() const;
  /// Whether the terminal has gone, or the process was told to end.
  bool is_closing() const { return closing_; }

  Keyboard& keyboard() { return keyboard_; }
  /// Past the console, for those who hold it.
  static void draw(std::string_view text);

private:
  Event on_signal(int number);
  void take_over(const termios& mode) const;
  void restore() const;

  termios original_{};
  int signals_;
  int wakes_;
  Keyboard keyboard_;
  bool full_screen_ = false;
  bool closing_ = false;
  bool has_input_ = true;
};

}  // namespace weir::cli
