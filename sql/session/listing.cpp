#include "sql/session/listing.hpp"

#include "weir/column_builder.hpp"

namespace weir::session {

Listing Listing::of_names(std::string heading, const std::vector<std::string>& names) {
  Listing listing{{.columns = {{std::move(heading), Type::string()}}}};
  for (const std::string& name : names) listing.rows.push_back({name});
  return listing;
}

Listing Listing::of_document(std::string text) {
  Listing listing = of_names("result", {std::move(text)});
  listing.header.is_document = true;
  return listing;
}

Batch Listing::to_batch() const {
  const auto size = static_cast<RowIndex>(rows.size());
  std::vector<Column> columns;
  for (const Field& field : header.columns) {
    ColumnBuilder builder{field.type, size};
    for (RowIndex row = 0; row < size; ++row) {
      const Cell& cell = rows[row][columns.size()];
      if (const auto* text = std::get_if<std::string>(&cell)) {
        builder.set_text(row, *text);
      } else if (const auto* truth = std::get_if<bool>(&cell)) {
        builder.set<bool>(row, *truth);
      } else if (const auto* time = std::get_if<Timestamp>(&cell)) {
        builder.set<Timestamp>(row, *time);
      } else {
        builder.set_null(row);
      }
    }
    columns.push_back(std::move(builder).finish());
  }
  return {std::move(columns), Selection::all(size)};
}

}  // namespace weir::session
