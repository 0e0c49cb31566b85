#pragma once

#include <array>
#include <optional>
#include <vector>

#include "formats/changelog/envelope.hpp"
#include "formats/text/cells.hpp"

namespace weir {

/// The current and the old images in a batch of envelopes, out of which the rows of a changelog are picked.
class Images {
public:
  /// One field of the envelopes: a ROW, or an ARRAY of them.
  class Side {
  public:
    Side(const Column& column, const CellColumn& cells, RowIndex records);

  private:
    friend Images;

    /// Which of `rows_` belong to a record; nothing if its field is NULL.
    std::optional<ListRef> rows_of(RowIndex record) const;

    const Column& field_;
    bool is_array_;
    const Column& rows_;
    const CellColumn& row_cells_;
    RowIndex size_;
  };

  /// If `old_is_partial`, what an old image leaves out is taken from the current one.
  Images(Side current, Side old, bool old_is_partial)
      : current_{current}, old_{old}, old_is_partial_{old_is_partial} {}

  /// How many rows an image has; nothing if it is missing, or one of them is.
  std::optional<RowIndex> count(Envelope::Image image, RowIndex record) const;
  /// Makes a row of an image the next of the changelog.
  void pick(Envelope::Image image, RowIndex record, RowIndex index);
  std::vector<Column> picked_columns() const;

private:
  /// `no_row` for an image that the row does not draw on.
  struct Pick {
    RowIndex current;
    RowIndex old;
  };

  Column picked_column(size_t column) const;

  Side current_;
  Side old_;
  bool old_is_partial_;
  std::vector<Pick> picks_;
};

}  // namespace weir
