#include <utility>

#include <fmt/core.h>

#include "core/wording.hpp"
#include "sql/output/grid.hpp"
#include "sql/output/printers.hpp"
#include "sql/output/result_rows.hpp"

namespace weir::output {
namespace {

class ChangesPrinter final : public Printer {
public:
  ChangesPrinter(const ResultHeader& header, bool shows_kind)
      : grid_{header, shows_kind}, noun_{shows_kind ? "change" : "row"} {}

  void print(const Batch& batch, std::string& out) override {
    if (rows_.size() < batch.size()) rows_.resize(batch.size());
    const size_t width_before = grid_.width();
    for (RowIndex i = 0; i < batch.size(); ++i) grid_.read(batch, batch.rows()[i], rows_[i]);
    if (count_ == 0 || grid_.width() != width_before) grid_.append_header(out);
    for (RowIndex i = 0; i < batch.size(); ++i) grid_.append_row(out, rows_[i]);
    count_ += batch.size();
  }

  void finish(std::string& out) override {
    if (count_ == 0) {
      grid_.append_header(out);
    } else {
      grid_.append_rule(out);
    }
    out += counted(count_, noun_) + "\n";
  }

private:
  Grid grid_;
  std::string_view noun_;
  std::vector<Grid::Row> rows_;
  size_t count_ = 0;
};

class ListingPrinter final : public Printer {
public:
  ListingPrinter(const ResultHeader& header, size_t columns) : grid_{header, false}, columns_{columns} {}

  void print(const Batch& batch, std::string& /*out*/) override {
    for (const RowIndex row : batch.rows()) grid_.read(batch, row, rows_.emplace_back());
  }

  void finish(std::string& out) override {
    grid_.narrow_to(columns_, rows_);
    grid_.append_header(out);
    for (const Grid::Row& row : rows_) grid_.append_row(out, row);
    if (!rows_.empty()) grid_.append_rule(out);
    out += counted(rows_.size(), "row") + "\n";
  }

private:
  Grid grid_;
  size_t columns_;
  std::vector<Grid::Row> rows_;
};

class TablePrinter final : public Printer {
public:
  TablePrinter(const ResultHeader& header, std::function<ScreenSize()> screen_size)
      : grid_{header, false}, screen_size_{std::move(screen_size)} {}

  void print(const Batch& batch, std::string& out) override {
    for (const RowIndex row : batch.rows()) {
      grid_.read(batch, row, cells_);
      rows_.apply(batch.kind(row), cells_);
    }
    hide(out);
    show(out);
  }

  void hide(std::string& out) override {
    if (drawn_lines_ > 0) out += fmt::format("\r\x1b[{}A\x1b[J", std::exchange(drawn_lines_, 0));
  }

  void show(std::string& out) override {
    if (!screen_size_) return;
    // The cursor cannot go back above the screen, so only the rows that fit are shown until the end.
    const ScreenSize screen = screen_size_();
    const size_t lines_per_row = (grid_.width() + screen.columns - 1) / screen.columns;
    const size_t room = std::max((screen.lines - 1) / lines_per_row, frame_rows + 1) - frame_rows;
    const size_t shown = std::min(rows_.size(), room);
    draw(out, shown);
    drawn_lines_ = (shown + frame_rows - 1) * lines_per_row + 1;
  }

  void finish(std::string& out) override {
    hide(out);
    draw(out, rows_.size());
  }

private:
  /// The header with its rules, the last rule and the count.
  static constexpr size_t frame_rows = 5;

  void draw(std::string& out, size_t shown) const {
    grid_.append_header(out);
    for (const std::string_view row : rows_.slice(0, shown)) grid_.append_row(out, row);
    grid_.append_rule(out);
    if (shown < rows_.size()) out += fmt::format("{} of ", shown);
    out += counted(rows_.size(), "row") + "\n";
  }

  Grid grid_;
  std::function<ScreenSize()> screen_size_;
  Grid::Row cells_;
  ResultRows rows_{ResultRows::Limits{}};
  size_t drawn_lines_ = 0;
};

}  // namespace

std::unique_ptr<Printer> make_changes_printer(const ResultHeader& header, bool shows_kind) {
  return std::make_unique<ChangesPrinter>(header, shows_kind);
}

std::unique_ptr<Printer> make_listing_printer(const ResultHeader& header, size_t columns) {
  return std::make_unique<ListingPrinter>(header, columns);
}

std::unique_ptr<Printer> make_table_printer(const ResultHeader& header,
                                            std::function<ScreenSize()> screen_size) {
  return std::make_unique<TablePrinter>(header, std::move(screen_size));
}

}  // namespace weir::output
