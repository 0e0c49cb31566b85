#include "sql/output/grid.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/utf8.hpp"
#include "weir/print.hpp"

namespace weir::output {
namespace {

bool is_plain(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
}

size_t width_of(std::string_view cell) { return is_plain(cell) ? cell.size() : utf8::display_width(cell); }

}  // namespace

Grid::Grid(const ResultHeader& header, bool shows_kind) : zone_{header.zone}, shows_kind_{shows_kind} {
  if (shows_kind) end_cell(tracks_.emplace_back(), names_ = "op", 0);
  for (const Field& column : header.columns) {
    const size_t start = names_.size();
    end_cell(tracks_.emplace_back(Track{.right_aligned = column.type.is_numeric()}), names_ += column.name,
             start);
  }
}

void Grid::read(const Batch& batch, RowIndex row, Row& cells) {
  auto track = tracks_.begin();
  cells.clear();
  if (shows_kind_) end_cell(*track++, cells += symbol_of(batch.kind(row)), 0);
  for (const Column& column : batch.columns()) {
    const size_t start = cells.size();
    if (column.is_null(row)) {
      cells += "<NULL>";
    } else {
      print_value(cells, column, row, zone_);
    }
    end_cell(*track++, cells, start);
  }
}

void Grid::end_cell(Track& track, Row& cells, size_t start) {
  const auto cell = [&] { return std::string_view{cells}.substr(start); };
  if (!is_plain(cell())) cells.replace(start, cell().size(), printable(cell()));
  track.width = std::max(track.width, width_of(cell()));
  cells += '\t';
}

size_t Grid::width() const {
  size_t width = 1;
  for (const Track& track : tracks_) width += track.width + 3;
  return width;
}

void Grid::append_rule(std::string& out) const {
  for (const Track& track : tracks_) out.append("+").append(track.width + 2, '-');
  out += "+\n";
}

void Grid::append_header(std::string& out) const {
  append_rule(out);
  append_row(out, names_);
  append_rule(out);
}

void Grid::append_row(std::string& out, std::string_view cells) const {
  for (const Track& track : tracks_) {
    const std::string_view cell = cells.substr(0, cells.find('\t'));
    cells.remove_prefix(cell.size() + 1);
    const size_t padding = track.width - width_of(cell);
    out += '|';
    out.append(1 + (track.right_aligned ? padding : 0), ' ').append(cell);
    out.append(1 + (track.right_aligned ? 0 : padding), ' ');
  }
  out += "|\n";
}

}  // namespace weir::output
