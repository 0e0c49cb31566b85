#include "sql/output/grid.hpp"

#include <algorithm>
#include <utility>

#include "core/ascii.hpp"
#include "core/errors.hpp"
#include "core/utf8.hpp"
#include "core/words.hpp"
#include "weir/print.hpp"

namespace weir::output {
namespace {

bool is_plain(std::string_view text) {
  return !words::any_of(text, [](uint64_t word) {
    return words::below(word, ' ') | (words::below(word, '\x7F') ^ words::high_bits);
  });
}

size_t width_of(std::string_view cell) { return is_plain(cell) ? cell.size() : utf8::display_width(cell); }

std::string_view take_cell(std::string_view& cells) {
  const std::string_view cell = cells.substr(0, cells.find('\t'));
  cells.remove_prefix(cell.size() + 1);
  return cell;
}

/// Up to the first place where a line may end: after a space, or between the parts of a name.
std::string_view first_word(std::string_view text) {
  for (size_t end = 1; end < text.size(); ++end) {
    const char last = text[end - 1];
    if (last == ' ' || ((last == '.' || last == '_') && ascii::is_letter(text[end])))
      return text.substr(0, end);
  }
  return text;
}

size_t widest_word(std::string_view text) {
  size_t widest = 0;
  for (std::string_view word; !text.empty(); text.remove_prefix(word.size())) {
    word = first_word(text);
    widest = std::max(widest, width_of(word));
  }
  return widest;
}

/// The size of as many pieces from the start of `text` as fit into `room`.
size_t size_that_fits(std::string_view text, size_t room, std::string_view (*first_piece)(std::string_view)) {
  size_t size = 0;
  while (size < text.size()) {
    const std::string_view piece = first_piece(text.substr(size));
    if (width_of(piece) > room) break;
    room -= width_of(piece);
    size += piece.size();
  }
  return size;
}

/// Only a word that is wider than the line is split.
std::string_view take_line(std::string_view& text, size_t width) {
  size_t size = size_that_fits(text, width, first_word);
  if (size == 0)
    size = size_that_fits(text, width, [](std::string_view rest) { return utf8::prefix(rest, 1); });
  const std::string_view line = text.substr(0, size);
  text.remove_prefix(size);
  return line;
}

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
  const bool plain = is_plain(cell());
  if (!plain) cells.replace(start, cell().size(), printable(cell()));
  track.width = std::max(track.width, plain ? cell().size() : width_of(cell()));
  cells += '\t';
}

size_t Grid::width() const {
  size_t width = 1;
  for (const Track& track : tracks_) width += track.width + 3;
  return width;
}

void Grid::narrow_to(size_t limit, std::span<const Row> rows) {
  // Narrower columns could not be read, and one of a single cell could not hold a wide character.
  constexpr size_t least_width = 8;
  std::vector<size_t> word_widths(tracks_.size());
  const auto measure = [&](std::string_view cells) {
    for (size_t& widest : word_widths) widest = std::max(widest, widest_word(take_cell(cells)));
  };
  measure(names_);
  std::ranges::for_each(rows, measure);

  // The widest column gives way, and first of all one that can do so without splitting a word.
  const auto slack = [&](const Track& track) {
    const size_t spare = track.width > least_width ? track.width : 0;
    return std::pair{spare > word_widths[static_cast<size_t>(&track - tracks_.data())], spare};
  };
  while (width() > limit) {
    Track& widest = *std::ranges::max_element(tracks_, {}, slack);
    if (widest.width <= least_width) return;
    --widest.width;
    is_narrowed_ = true;
  }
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
  if (is_narrowed_) return append_wrapped_row(out, cells);
  for (const Track& track : tracks_) append_cell(out, track, take_cell(cells));
  out += "|\n";
}

void Grid::append_wrapped_row(std::string& out, std::string_view cells) const {
  std::vector<std::string_view> rests(tracks_.size());
  for (std::string_view& rest : rests) rest = take_cell(cells);
  for (bool has_more = true; has_more; out += "|\n") {
    for (size_t i = 0; i < tracks_.size(); ++i)
      append_cell(out, tracks_[i], take_line(rests[i], tracks_[i].width));
    has_more = !std::ranges::all_of(rests, [](std::string_view rest) { return rest.empty(); });
  }
}

void Grid::append_cell(std::string& out, const Track& track, std::string_view cell) {
  const size_t padding = track.width - width_of(cell);
  const size_t start = out.size();
  out.append(cell.size() + padding + 3, ' ');
  out[start] = '|';
  cell.copy(&out[start + 2 + (track.right_aligned ? padding : 0)], cell.size());
}

}  // namespace weir::output
