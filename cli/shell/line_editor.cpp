#include "cli/shell/line_editor.hpp"

#include <clocale>
#include <initializer_list>
#include <type_traits>
#include <utility>

#include <histedit.h>

#include "cli/shell/completer.hpp"
#include "cli/shell/edit_buffer.hpp"
#include "cli/shell/history_file.hpp"
#include "cli/shell/statements.hpp"
#include "clients/handle.hpp"
#include "core/ascii.hpp"
#include "core/utf8.hpp"

namespace weir::cli {
namespace {

/// One of libedit's `CC_` codes, which say how it is to update the screen.
using Outcome = unsigned char;

// Events reach libedit as keys. The terminal turns the first three into signals, so nobody can type them.
constexpr const wchar_t* cancel_key = L"\x03";
constexpr const wchar_t* redraw_key = L"\x1a";
constexpr const wchar_t* accept_key = L"\x1c";
constexpr const wchar_t* join_key = L"\x1e";
constexpr const wchar_t* older_key = L"\x10";
constexpr const wchar_t* newer_key = L"\x0e";

/// SQL is UTF-8 whatever the user's locale says, and libedit goes by the thread's.
class Utf8Locale {
public:
  Utf8Locale() = default;
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() { uselocale(previous_); }

private:
  Handle<std::remove_pointer_t<locale_t>, freelocale> locale_{newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)};
  locale_t previous_ = uselocale(locale_.get());
};

}  // namespace

class LineEditor::Libedit {
public:
  Libedit(Terminal& terminal, Console& console, Session& session)
      : terminal_{terminal}, console_{console}, session_{session} {
    HistEventW event{};
    history_w(history_.get(), &event, H_SETSIZE, HistoryFile::capacity);
    history_w(history_.get(), &event, H_SETUNIQUE, 1);
    for (const std::string& entry : history_file_.read()) remember(entry);

    el_wset(editor(), EL_CLIENTDATA, this);
    el_wset(editor(), EL_EDITOR, L"emacs");
    el_wset(editor(), EL_HIST, history_w, history_.get());
    el_wset(editor(), EL_PROMPT, +[](EditLine* line) { return of(line).prompt(); });
    el_wset(
        editor(), EL_GETCFN, +[](EditLine* line, wchar_t* key) { return of(line).next_key(*key) ? 1 : 0; });
    // Between statements too, the rest of a paste must be neither echoed nor changed.
    el_wset(editor(), EL_SETTY, L"-x", L"-icanon", L"-echo", L"-icrnl", nullptr);
    el_wset(editor(), EL_SETTY, L"-d", L"-inlcr", L"-icrnl", nullptr);
    bind_keys();
  }

  std::optional<std::string> read() {
    const Console::Hold hold{console_, [this] { terminal_.wake(); }};
    earlier_lines_.clear();
    entered_.reset();
    while (!entered_) {
      el_resize(editor());
      buffer_.forget_folds();
      if (int size = 0; el_wgets(editor(), &size) == nullptr) return std::nullopt;
    }
    if (!is_blank(*entered_)) {
      const std::string entry{ascii::trim(*entered_)};
      remember(entry);
      history_file_.add(entry);
    }
    return entered_;
  }

private:
  using Keys = std::initializer_list<const wchar_t*>;

  static Libedit& of(EditLine* line) {
    void* self = nullptr;
    el_wget(line, EL_CLIENTDATA, &self);
    return *static_cast<Libedit*>(self);
  }

  EditLine* editor() const { return editor_.get(); }

  void bind(const wchar_t* name, Keys keys) const {
    for (const wchar_t* key : keys) el_wset(editor(), EL_BIND, key, name, nullptr);
  }

  /// `action` is a member of this class or of `Draft`.
  template <auto action>
  void define(const wchar_t* name, Keys keys) {
    el_wset(editor(), EL_ADDFN, name, name, +[](EditLine* line, wint_t) { return of(line).perform(action); });
    bind(name, keys);
  }

  void bind_keys() {
    define<&Draft::move_left>(L"weir-left", {L"^B", L"\\e[D", L"\\eOD"});
    define<&Draft::move_right>(L"weir-right", {L"^F", L"\\e[C", L"\\eOC"});
    define<&Draft::move_to_line_start>(L"weir-home", {L"^A", L"\\e[H", L"\\eOH", L"\\e[1~"});
    define<&Draft::move_to_line_end>(L"weir-end", {L"^E", L"\\e[F", L"\\eOF", L"\\e[4~"});
    define<&Draft::erase_next>(L"weir-delete", {L"\\e[3~"});
    define<&Libedit::up>(L"weir-up", {L"\\e[A", L"\\eOA"});
    define<&Libedit::down>(L"weir-down", {L"\\e[B", L"\\eOB"});
    define<&Libedit::enter>(L"weir-enter", {L"^J"});
    define<&Libedit::break_line>(L"weir-break", {L"\\e^J"});
    define<&Libedit::join_lines>(L"weir-join", {join_key});
    define<&Libedit::erase_or_leave>(L"weir-leave", {L"^D"});
    define<&Libedit::tab>(L"weir-tab", {L"^I"});
    define<&Libedit::cancel>(L"weir-cancel", {cancel_key});
    define<&Libedit::redraw>(L"weir-redraw", {redraw_key});
    bind(L"ed-newline", {accept_key});
    bind(L"em-inc-search-prev", {L"^R"});
    bind(L"ed-delete-prev-word", {L"^W"});
    bind(L"ed-prev-word", {L"\\e[1;5D", L"\\e[1;3D"});
    bind(L"em-next-word", {L"\\e[1;5C", L"\\e[1;3C"});
    bind(L"ed-prev-history", {L"\\e[5~"});
    bind(L"ed-next-history", {L"\\e[6~"});
  }

  Outcome perform(Outcome (Libedit::*action)(Draft&)) {
    Draft edited = buffer_.get();
    return (this->*action)(edited);
  }

  Outcome perform(void (Draft::*edit)()) {
    Draft edited = buffer_.get();
    (edited.*edit)();
    return show(edited);
  }

  Outcome show(const Draft& draft) {
    buffer_.set(draft);
    return CC_REFRESH;
  }

  Outcome press(const wchar_t* key) const {
    el_wpush(editor(), key);
    return CC_NORM;
  }

  void remember(const std::string& entry) {
    Draft draft;
    draft.insert(entry);
    HistEventW event{};
    history_w(history_.get(), &event, H_ENTER, draft.shown().c_str());
  }

  /// For `CC_REDISPLAY`, libedit asks for the prompt after it has erased its lines and before it draws them
  /// again. That is the one moment to print above them.
  const wchar_t* prompt() {
    if (above_) Terminal::draw("\r\x1b[J" + *std::exchange(above_, std::nullopt));
    return earlier_lines_.empty() && buffer_.shows_first_line() ? L"weir> " : Draft::margin.data();
  }

  bool next_key(wchar_t& key) {
    using Kind = Terminal::Event::Kind;
    while (!terminal_.is_closing()) {
      if (const std::optional<Key> typed = terminal_.keyboard().take()) {
        key = admit(*typed);
        return true;
      }
      const bool is_searching = buffer_.is_searching();
      key = *redraw_key;
      if (!is_searching && buffer_.needs_folding()) return true;
      const Terminal::Event event = terminal_.wait();
      terminal_.keyboard().feed(event.bytes);
      if (event.kind == Kind::input || (event.kind == Kind::wake && is_searching)) continue;
      if (event.kind == Kind::redraw) el_resize(editor());
      if (event.kind == Kind::interrupt) key = *cancel_key;
      return true;
    }
    return false;
  }

  wchar_t admit(Key typed) {
    is_pasting_ = typed.pasted;
    const auto key = static_cast<wchar_t>(typed.character);
    if (buffer_.is_searching()) {
      // A search ends at an escape, and swallows it, though it may start an arrow key.
      if (key == '\x1b') press(L"\x1b");
      return key;
    }
    // Backspace itself must stay libedit's, or it would end a search.
    if (key == '\x7f' || key == '\b') return buffer_.get().at_line_start() ? *join_key : key;
    if (key < ' ') buffer_.unfold();
    return key;
  }

  Outcome up(Draft& draft) { return draft.move_up() ? show(draft) : press(older_key); }
  Outcome down(Draft& draft) { return draft.move_down() ? show(draft) : press(newer_key); }

  Outcome enter(Draft& draft) {
    const std::string lines = draft.text();
    if ((earlier_lines_.empty() || may_finish(lines)) && is_complete(earlier_lines_ + lines)) {
      entered_ = earlier_lines_ + lines;
      return press(accept_key);
    }
    const ScreenSize screen = screen_size(stdout);
    if (!draft.at_end() || draft.height(screen.columns) + 1 < screen.lines) return break_line(draft);
    // Folding would redraw the screen for each line of a long paste, and leave none of it in the scrollback.
    earlier_lines_ += lines + "\n";
    return press(accept_key);
  }

  Outcome break_line(Draft& draft) {
    draft.insert("\n");
    return show(draft);
  }

  Outcome join_lines(Draft& draft) {
    draft.erase_before(1);
    return show(draft);
  }

  Outcome erase_or_leave(Draft& draft) {
    if (draft.empty() && earlier_lines_.empty()) return CC_EOF;
    draft.erase_next();
    return show(draft);
  }

  Outcome tab(Draft& draft) {
    const std::string before = earlier_lines_ + draft.before_cursor();
    const bool indents = ascii::trim(before.substr(before.rfind('\n') + 1)).empty();
    if (is_pasting_ || indents) {
      draft.insert(is_pasting_ ? "\t" : "  ");
      return show(draft);
    }
    const Completions completions = complete(session_, earlier_lines_ + draft.text(), before.size());
    buffer_.set(draft);
    if (completions.words.empty()) return CC_REFRESH_BEEP;
    const std::string start = completions.common_start();
    if (start == completions.typed && completions.words.size() > 1) {
      above_ = completions.listing(screen_size(stdout).columns);
      return CC_REDISPLAY;
    }
    draft.erase_before(utf8::length(completions.typed));
    draft.insert(start);
    return show(draft);
  }

  Outcome cancel(Draft& draft) {
    entered_ = "";
    draft.move_to_end();
    draft.insert("^C");
    press(accept_key);
    return show(draft);
  }

  Outcome redraw(Draft& draft) {
    buffer_.set(draft);
    above_ = console_.take_held();
    return CC_REDISPLAY;
  }

  Terminal& terminal_;
  Console& console_;
  Session& session_;
  Utf8Locale locale_;
  HistoryFile history_file_;
  /// Unlike the file it has the secrets, so that a statement can be mended and run again.
  Handle<HistoryW, history_wend> history_{history_winit()};
  Handle<EditLine, el_end> editor_{el_init("weir", stdin, stdout, stderr)};
  EditBuffer buffer_{editor()};

  /// Of a statement that is taller than the screen.
  std::string earlier_lines_;
  std::optional<std::string> entered_;
  std::optional<std::string> above_;
  bool is_pasting_ = false;
};

LineEditor::LineEditor(Terminal& terminal, Console& console, Session& session)
    : libedit_{std::make_unique<Libedit>(terminal, console, session)} {}

LineEditor::~LineEditor() = default;

std::optional<std::string> LineEditor::read() { return libedit_->read(); }

}  // namespace weir::cli
