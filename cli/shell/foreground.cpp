#include "cli/shell/foreground.hpp"

#include <algorithm>
#include <array>
#include <chrono>

#include "cli/progress.hpp"
#include "cli/shell/errand.hpp"
#include "cli/shell/new_jobs.hpp"
#include "cli/shell/pager.hpp"

namespace weir::cli {
namespace {

using Kind = Terminal::Event::Kind;
using Move = Pager::Move;
using Time = std::chrono::steady_clock;

constexpr Millis frame_interval = 100;
/// A query that ends sooner, and fits the screen, is only printed.
constexpr std::chrono::milliseconds pager_delay{300};

/// Those of `less`, and the N, P and L of Flink's client.
constexpr auto moves = std::to_array<std::pair<std::string_view, Move>>({
    {"\x1b[A", Move::up},    {"\x1bOA", Move::up},     {"k", Move::up},        {"\x1b[B", Move::down},
    {"\x1bOB", Move::down},  {"j", Move::down},        {"\r", Move::down},     {"\x1b[C", Move::right},
    {"\x1bOC", Move::right}, {"\x1b[D", Move::left},   {"\x1bOD", Move::left}, {"\x1b[5~", Move::page_up},
    {"b", Move::page_up},    {"p", Move::page_up},     {"P", Move::page_up},   {"\x1b[6~", Move::page_down},
    {" ", Move::page_down},  {"n", Move::page_down},   {"N", Move::page_down}, {"\x1b[H", Move::first},
    {"\x1bOH", Move::first}, {"\x1b[1~", Move::first}, {"g", Move::first},     {"\x1b[F", Move::last},
    {"\x1bOF", Move::last},  {"\x1b[4~", Move::last},  {"G", Move::last},      {"l", Move::last},
    {"L", Move::last},
});

/// Sends a query's result to a pager if its mode asks for one, and all else to a printer.
class ResultRouter final : public SessionListener {
public:
  explicit ResultRouter(Console& console) : printer_{console.make_printer(ResultStyle::automatic)} {}

  void on_result(const ResultHeader& header) override {
    has_result_ = true;
    if (!header.display || header.display->mode == ResultMode::tableau) return printer_->on_result(header);
    pager_ = &storage_.emplace(header);
  }
  void on_changes(const Batch& batch) override {
    storage_ ? storage_->add(batch) : printer_->on_changes(batch);
  }
  void on_result_end() override {
    if (!storage_) printer_->on_result_end();
  }
  void on_notice(const std::string& text) override { printer_->on_notice(text); }

  /// Null unless a paged result has started.
  Pager* pager() const { return pager_; }
  bool has_result() const { return has_result_; }

private:
  std::unique_ptr<SessionListener> printer_;
  std::optional<Pager> storage_;
  std::atomic<Pager*> pager_ = nullptr;
  std::atomic<bool> has_result_ = false;
};

class Foreground {
public:
  Foreground(Script statement, Session& session, Terminal& terminal, Console& console)
      : session_{session},
        terminal_{terminal},
        console_{console},
        new_jobs_{session},
        router_{console},
        errand_{terminal, [this, statement = std::move(statement)] {
                  Progress progress{session_, console_, router_};
                  session_.execute(statement, progress);
                }} {}

  Ending watch() {
    while (!errand_.is_done() && (router_.pager() == nullptr || Time::now() < start_ + pager_delay)) {
      const Terminal::Event event = next_event();
      terminal_.keyboard().feed(event.bytes);
    }
    if (Pager* pager = router_.pager()) show(*pager);
    if (errand_.failure()) {
      console_.write(stderr, errand_.failure()->report());
      return interrupted_ ? Ending::interrupted : Ending::failed;
    }
    if (!router_.has_result() && !new_jobs_.announce(console_))
      console_.write(stdout, interrupted_ ? "stopped\n" : "ok\n");
    return interrupted_ ? Ending::interrupted : Ending::done;
  }

private:
  Terminal::Event next_event() {
    // A session ignores a stop that comes before its statement has begun, so it is repeated.
    if (stopping_ && !errand_.is_done()) session_.stop();
    Terminal::Event event = terminal_.wait(frame_interval);
    if (event.kind == Kind::interrupt && stopping_)
      console_.write(stderr, "note: the job is still stopping; Ctrl-\\ ends weir at once\n");
    if (event.kind == Kind::interrupt || event.kind == Kind::close) stopping_ = interrupted_ = true;
    return event;
  }

  void show(Pager& pager) {
    // The page comes first, and then what was said meanwhile.
    const Console::Hold hold{console_, [] {}};
    if (needs_screen(pager)) browse(pager);
    if (!errand_.failure() || !pager.empty()) Terminal::draw(pager.page(screen_size(stdout)));
  }

  bool needs_screen(const Pager& pager) const {
    return !errand_.is_done() || (!stopping_ && !errand_.failure() && !pager.fits(screen_size(stdout)));
  }

  void browse(Pager& pager) {
    const Terminal::FullScreen full_screen{terminal_};
    std::string drawn;
    while (needs_screen(pager)) {
      std::string frame = pager.frame(screen_size(stdout), state(), console_.held_notice());
      if (frame != drawn) Terminal::draw(drawn = std::move(frame));
      const Terminal::Event event = next_event();
      if (event.kind == Kind::redraw) drawn.clear();
      if (event.kind == Kind::input) press(pager, event.bytes);
    }
  }

  void press(Pager& pager, std::string_view keys) {
    Keyboard& keyboard = terminal_.keyboard();
    const auto quits = [&] { return keys.starts_with('q') || keys.starts_with('Q') || keys == "\x1b"; };
    if (!quits() && keyboard.is_paste(keys)) return keyboard.feed(keys);
    while (!keys.empty() && !stopping_) {
      stopping_ = quits();
      const auto* move =
          std::ranges::find_if(moves, [&](const auto& known) { return keys.starts_with(known.first); });
      if (move != moves.end()) pager.move(move->second);
      keys.remove_prefix(move != moves.end() ? move->first.size() : 1);
    }
    keyboard.feed(keys);
  }

  std::string state() const {
    if (errand_.is_done()) return "finished";
    const auto elapsed = std::chrono::duration_cast<std::chrono::seconds>(Time::now() - start_);
    return stopping_ ? "stopping" : fmt::format("running for {} s", elapsed.count());
  }

  Session& session_;
  Terminal& terminal_;
  Console& console_;
  NewJobs new_jobs_;
  ResultRouter router_;
  Time::time_point start_ = Time::now();
  bool stopping_ = false;
  /// By Ctrl-C, which unlike `q` also skips the statements that wait.
  bool interrupted_ = false;
  Errand errand_;
};

}  // namespace

Ending execute_in_foreground(Script statement, Session& session, Terminal& terminal, Console& console) {
  return Foreground{std::move(statement), session, terminal, console}.watch();
}

}  // namespace weir::cli
