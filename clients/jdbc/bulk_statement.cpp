#include "clients/jdbc/bulk_statement.hpp"

#include <algorithm>
#include <bit>

#include "core/number_text.hpp"

namespace weir::jdbc {
namespace {

/// Both protocols count parameters in 16 bits.
constexpr size_t most_parameters = UINT16_MAX;
/// Well within the smallest packet limit that servers come with.
constexpr size_t most_bytes = 1 << 20;

}  // namespace

void BulkStatement::start(Connection& connection, std::span<const Cell> cells) {
  if (!form_.item && !form_.pack && !cells.empty()) return connection.start(form_.head, cells);
  while (!cells.empty()) {
    const std::span<const Cell> run = next_run(cells);
    if (form_.pack) {
      connection.start(form_.head, Cells::list(form_.pack(run, form_.parameters).bytes()));
    } else {
      connection.start(text_for(run), run);
    }
    cells = cells.subspan(run.size());
  }
}

std::vector<RowIndex> BulkStatement::query(Connection& connection, std::span<const Cell> cells, Cells& out) {
  std::vector<RowIndex> items;
  Cells row;
  for (size_t done = 0; done < cells.size();) {
    const std::span<const Cell> run = next_run(cells.subspan(done));
    connection.query(text_for(run), run);
    for (row.clear(); connection.read_row(row); row.clear()) {
      const std::vector<Cell> found = Cells::list(row.bytes());
      items.push_back(
          static_cast<RowIndex>((done / form_.parameters) + parse_integer(found.front().text).value()));
      for (const Cell& cell : std::span{found}.subspan(1)) out.add(cell);
    }
    done += run.size();
  }
  return items;
}

std::span<const Cell> BulkStatement::next_run(std::span<const Cell> cells) const {
  const size_t width = form_.parameters;
  size_t items = std::bit_floor(
      std::clamp<size_t>(std::min(cells.size(), most_parameters) / width, 1, form_.longest_run));
  while (items > 1 && bytes_in(cells.first(items * width)) > most_bytes) items /= 2;
  return cells.first(items * width);
}

const std::string& BulkStatement::text_for(std::span<const Cell> run) {
  const size_t items = run.size() / form_.parameters;
  std::string& text = texts_[items];
  if (text.empty()) text = form_.head + listed(items, form_.separator, form_.item) + form_.tail;
  return text;
}

}  // namespace weir::jdbc
