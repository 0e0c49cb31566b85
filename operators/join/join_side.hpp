#pragma once

#include <optional>
#include <string_view>

#include "operators/join/matcher.hpp"
#include "state/batch_growth.hpp"
#include "state/blob_map.hpp"
#include "state/blob_queue.hpp"
#include "state/entry.hpp"

namespace weir {

/// One input's rows under each key of a hash join. Rows that are only ever appended and read lie in a plain
/// queue. Others lie in a map that tallies the copies and the matches of each distinct row.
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
      if (queued_ != queue_end_) {
        const std::string_view item = *queued_;
        ++queued_;
        return Matcher::Candidate{item.substr(sizeof(Millis))};
      }
      if (!tallied_) return std::nullopt;
      const BlobMap::Item item = tallied_;
      ++tallied_;
      return Matcher::Candidate{item.key(), item.value<Tally>().copies, &item.value<Tally>().matches};
    }

  private:
    friend JoinSide;
    BlobQueue::Iterator queued_{nullptr};
    BlobQueue::Iterator queue_end_{nullptr};
    BlobMap::Item tallied_;
  };

  JoinSide(const JoinSpec& spec, Port port, EntryLayout& layout);

  bool is_empty(Entry key) const { return key[rows_].empty(); }
  Cursor rows(Entry key) const {
    Cursor cursor;
    if (has_tallies_) {
      cursor.tallied_ = tallies(key).begin();
    } else {
      cursor.queued_ = BlobQueue{key[rows_]}.begin();
      cursor.queue_end_ = BlobQueue{key[rows_]}.end();
    }
    return cursor;
  }

  /// Stores each change of the batch under its key, and says what that did. `now` is the processing time.
  std::span<const Effect> store(std::span<const Entry> keys, const Batch& batch, Millis now);
  /// Of the row at `position` of the batch last stored. Does nothing if it is no longer there.
  void set_matches(Entry key, size_t position, uint32_t matches) const;
  /// Forgets the rows written at or before `time`, and says when the oldest of the rest was.
  std::optional<Millis> forget_until(Entry key, Millis time) const;

private:
  BlobMap tallies(Entry key) const { return {key[rows_], sizeof(Tally)}; }
  void enqueue(std::span<const Entry> keys, const PackedRows& rows, Millis now) const;
  Effect tally(Entry key, ChangeKind kind, std::string_view row, Millis now) const;

  /// In a queue, each row follows the time at which it was written.
  Slot<Blob> rows_;
  BatchGrowth growth_;
  bool has_tallies_;
  bool expires_;

  RowPacker packer_;
  std::vector<Effect> effects_;
};

}  // namespace weir
