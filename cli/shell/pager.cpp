#include "cli/shell/pager.hpp"

#include <algorithm>

#include "cli/text.hpp"
#include "core/errors.hpp"
#include "core/utf8.hpp"

namespace weir::cli {
namespace {

constexpr size_t most_bytes = size_t{256} << 20U;
/// The header with its two rules, and the last rule.
constexpr size_t grid_frame_lines = 4;
/// What follows a page that is left behind: its position and the prompt.
constexpr size_t trailing_lines = 2;
constexpr size_t most_notice_lines = 3;

/// `from - amount`, or 0.
size_t less(size_t from, size_t amount) { return from - std::min(from, amount); }

/// In reverse video, with as much about the keys as there is room for.
std::string status_bar(const std::string& status, bool scrolls_sideways, size_t columns) {
  const std::string_view arrows = scrolls_sideways ? "↑↓←→" : "↑↓";
  std::string keys = fmt::format("{} PgUp PgDn Home End   q quit ", arrows);
  if (utf8::display_width(status + keys) + 2 > columns) keys = fmt::format(" {}  q quit ", arrows);
  const std::string bar = window_on(status, 0, less(columns, utf8::display_width(keys))) + keys;
  return "\x1b[7m" + window_on(bar, 0, columns) + "\x1b[m";
}

}  // namespace

Pager::Pager(const ResultHeader& header)
    : shows_changes_{header.display->shows_kind},
      grid_{header, shows_changes_},
      rows_{{header.display->max_rows, most_bytes}},
      follows_{!header.bounded && (shows_changes_ || !header.updating)} {}

void Pager::add(const Batch& batch) {
  const std::scoped_lock lock{mutex_};
  for (const RowIndex row : batch.rows()) {
    grid_.read(batch, row, cells_);
    rows_.apply(shows_changes_ ? ChangeKind::insert : batch.kind(row), cells_);
  }
}

void Pager::move(Move move) {
  const std::scoped_lock lock{mutex_};
  const size_t sideways = (page_columns_ + 1) / 2;
  switch (move) {
    case Move::left: left_ = less(left_, sideways); return;
    case Move::right: left_ += sideways; return;
    case Move::up: top_ = less(top_, 1); break;
    case Move::page_up: top_ = less(top_, page_rows_); break;
    case Move::first: top_ = 0; break;
    case Move::down: top_ += 1; return;
    case Move::page_down: top_ += page_rows_; return;
    case Move::last: break;
  }
  follows_ = move == Move::last;
}

bool Pager::empty() const {
  const std::scoped_lock lock{mutex_};
  return rows_.size() == 0;
}

bool Pager::fits(ScreenSize screen) const {
  const std::scoped_lock lock{mutex_};
  return rows_.size() + grid_frame_lines + trailing_lines <= screen.lines && grid_.width() <= screen.columns;
}

std::string Pager::frame(ScreenSize screen, std::string_view state, std::string_view notice) {
  const std::scoped_lock lock{mutex_};
  const size_t notice_lines =
      std::min((utf8::display_width(notice) + screen.columns - 1) / screen.columns, most_notice_lines);
  const size_t room = less(screen.lines, 1 + notice_lines);
  lay_out(room, screen.columns);
  std::vector<std::string> lines = grid_lines();
  lines.resize(room, std::string(screen.columns, ' '));
  for (size_t i = 0; lines.size() + 1 < screen.lines; ++i)
    lines.push_back(window_on(notice, i * screen.columns, screen.columns));

  std::string frame = "\x1b[H";
  for (const std::string& line : lines) frame.append(line).append("\r\n");
  return frame + status_bar(fmt::format(" {}   {}", state, position()), grid_.width() > screen.columns,
                            screen.columns);
}

std::string Pager::page(ScreenSize screen) {
  const std::scoped_lock lock{mutex_};
  lay_out(less(screen.lines, 1), std::min(screen.columns, grid_.width()));
  std::string page;
  for (const std::string& line : grid_lines()) page.append(line).push_back('\n');
  return page + position() + (grid_.width() > screen.columns ? ", cut to the screen's width\n" : "\n");
}

void Pager::lay_out(size_t lines, size_t columns) {
  page_rows_ = std::max<size_t>(less(lines, grid_frame_lines), 1);
  page_columns_ = columns;
  const size_t last_top = rows_.forgotten() + less(rows_.size(), page_rows_);
  top_ = follows_ ? last_top : std::clamp(top_, rows_.forgotten(), last_top);
  left_ = std::min(left_, less(grid_.width(), columns));
}

std::vector<std::string> Pager::grid_lines() const {
  std::vector<std::string> lines;
  std::string text;
  const auto take_lines = [&] {
    for (size_t start = 0; start < text.size(); start = text.find('\n', start) + 1) {
      const std::string_view line = std::string_view{text}.substr(start, text.find('\n', start) - start);
      lines.push_back(window_on(line, left_, page_columns_));
    }
    text.clear();
  };
  grid_.append_header(text);
  for (const std::string_view row :
       rows_.slice(top_ - rows_.forgotten(), std::min(page_rows_, rows_.size()))) {
    grid_.append_row(text, row);
    take_lines();
  }
  if (rows_.size() > 0) grid_.append_rule(text);
  take_lines();
  return lines;
}

std::string Pager::position() const {
  std::string total = counted_in_groups(rows_.size(), shows_changes_ ? "change" : "row");
  if (rows_.forgotten() > 0) total = fmt::format("the last {}", total);
  if (rows_.size() <= page_rows_) return total;
  const size_t skipped = top_ - rows_.forgotten();
  return fmt::format("{}-{} of {}", in_groups(skipped + 1), in_groups(skipped + page_rows_), total);
}

}  // namespace weir::cli
