#pragma once

#include <optional>
#include <string_view>

#include "operators/join/matcher.hpp"
#include "state/batch_growth.hpp"
#include "state/blob_list.hpp"
#include "state/blob_map.hpp"
#include "state/entry.hpp"

namespace weir {

/// One input's rows under each key of a hash join. Rows that are only ever appended and read lie in a plain
/// list. Others lie in a map that tallies the copies and the matches of each distinct row.
class JoinSide {
  struct Tally {
    uint32_t copies;
    uint32_t matches;
    Millis written;
  };

public:
  /// What storing a change did.
  enum class Effect : uint8_t {
    /// It retracted a row that was not there.
    none,
    /// The row has one copy more or less.
    copies,
    /// The row came or went.
    presence,
  };

  /// Walks the rows of one key. They must not be added to or removed meanwhile.
  class Cursor {
  public:
    std::optional<Matcher::Candidate> next() {
      if (listed_) return Matcher::Candidate{row_of(listed_.next())};
      if (!tallied_) return std::nullopt;
      const BlobMap::Item item = tallied_;
      ++tallied_;
      return Matcher::Candidate{item.key(), item.value<Tally>().copies, &item.value<Tally>().matches};
    }

  private:
    friend JoinSide;
    BlobList::Reader listed_;
    BlobMap::Item tallied_;
  };

  JoinSide(const JoinSpec& spec, Port port, EntryLayout& layout, Millis now);

  bool is_empty(Entry key) const { return key[rows_].empty(); }
  Cursor rows(Entry key) const {
    Cursor cursor;
    if (has_tallies_) {
      cursor.tallied_ = tallies(key).begin();
    } else {
      cursor.listed_ = BlobList{key[rows_]}.items();
    }
    return cursor;
  }

  /// Stores each change of the batch under its key, and says what that did. `now` is the processing time.
  void store(std::span<const Entry> keys, const Batch& batch, Millis now, std::vector<Effect>& effects);
  /// Of the row at `position` of the batch last stored. Does nothing if it is no longer there.
  void set_matches(Entry key, size_t position, uint32_t matches) const;
  /// Forgets the rows written at or before `time`, and says when the oldest of the rest was.
  std::optional<Millis> forget_until(Entry key, Millis time) const;
  /// Forgets the rows whose last chance is timed before `time`, unless they are few. Says how many stay.
  size_t forget_unpairable(Entry key, Millis time) const;

private:
  /// An item of a list is the packed time at which it was written, or NULL if it does not expire, and a row.
  static std::string_view row_of(std::string_view item) {
    return item.substr(item.front() == 0 ? 1 : packed_integer_size);
  }
  BlobMap tallies(Entry key) const { return {key[rows_], sizeof(Tally)}; }
  void list(std::span<const Entry> keys, const PackedRows& rows, Millis now) const;
  Effect tally(Entry key, ChangeKind kind, std::string_view row, Millis now) const;

  JoinInput input_;
  Slot<Blob> rows_;
  BatchGrowth growth_;
  bool has_tallies_;
  /// Rows from before the job had a time to live count as written now that it has one.
  Millis started_;

  RowPacker packer_;
};

}  // namespace weir
