#include <array>
#include <string>

#include "core/bytes.hpp"
#include "operators/window/window_store.hpp"
#include "state/blob_sorted_map.hpp"
#include "state/sort_key.hpp"

namespace weir {
namespace {

/// Each session is an entry, and each key has an index of its open sessions by their starts.
///
/// Sessions that merely touch are one, so a row that is on time can still extend a session that ends at the
/// first open millisecond. A session is therefore taken only once the millisecond after its end is closed.
class SessionStore final : public WindowStore {
public:
  SessionStore(const WindowStoreSpec& spec, StateStore& state, EntryLayout session_layout,
               EntryLayout key_layout)
      : WindowStore{spec},
        aggregator_{spec.aggregates, session_layout},
        bounds_{session_layout.add<Bounds>()},
        sessions_{&state.add(session_layout)},
        counts_{key_layout.add<Counts>()},
        index_{key_layout.add<Blob>()},
        owners_{&state.add(key_layout)} {}

  std::vector<RowIndex> add(const Arrivals& arrivals) override {
    const Batch& batch = arrivals.batch;
    keys_.assign(keys_of(batch), batch.rows());
    owners_->find_or_add(keys_, row_owners_);
    prefetch(*sessions_, row_owners_,
             [this](Entry owner) { return refine_hash(owner.key().hash, owner[counts_].made - 1); });
    recent_.fill({});
    std::vector<RowIndex> late;
    for (RowIndex i = 0; i < batch.size(); ++i) {
      const Millis start = arrivals.readings[i];
      // A row that is on time finds nothing closed.
      const Millis closed = start < arrivals.closed[i] ? arrivals.closed[i] : start_of_time;
      if (const Entry session = session_for(row_owners_[i], {start, start + shape().size}, closed, batch)) {
        steps_.entries.push_back(session);
        rows_.push_back(batch.rows()[i]);
      } else {
        late.push_back(batch.rows()[i]);
      }
    }
    run_steps(batch);
    if (!late.empty()) owners_->erase_if(row_owners_, [&](Entry owner) { return owner[counts_].live == 0; });
    return late;
  }

  std::optional<Millis> next_due() const override { return sessions_->next_timer(); }

  ClosedWindows take(Millis closed, RowIndex limit) override {
    std::vector<Entry> over;
    while (over.size() < limit) {
      const auto due = sessions_->pop_due(closed);
      if (!due) break;
      // Timers are not moved as sessions grow, which nearly every row would have to do.
      const Millis time = due->entry[bounds_].end + 1;
      time > due->time ? sessions_->set_timer(due->entry, time) : over.push_back(due->entry);
    }
    ClosedWindows windows = windows_of(over, aggregator_.report(over));
    prefetch(*owners_, over, [](Entry session) { return without_suffix(session.key()).hash; });
    for (const Entry session : over) {
      windows.starts.push_back(session[bounds_].start);
      windows.ends.push_back(session[bounds_].end);
      release(session);
    }
    return windows;
  }

private:
  struct Bounds {
    Millis start;
    Millis end;
  };
  struct Counts {
    /// Numbers the key's sessions.
    int64_t made;
    int64_t live;
  };
  /// What the index has for a start.
  struct Listing {
    Millis end;
    int64_t number;
  };

  struct Recent {
    Entry owner;
    int64_t number = 0;
    Entry session;
  };

  static Millis start_of(BlobSortedMap::Item item) { return IntegerKey<1>::part(item.key(), 0); }
  static Listing listing_of(BlobSortedMap::Item item) { return load<Listing>(item.value_bytes()); }
  Entry session_of(Entry owner, int64_t number) {
    Recent& recent = recent_[(owner.key().hash + number) % recent_.size()];
    if (recent.owner != owner || recent.number != number)
      recent = {owner, number, sessions_->find_or_add(with_suffix(owner.key(), number, key_))};
    return recent.session;
  }

  /// The session that a row's own window belongs to, or none if the row is late.
  Entry session_for(Entry owner, Bounds row, Millis closed, const Batch& batch) {
    const BlobSortedMap index{owner[index_]};
    BlobSortedMap::Item last = index.last();
    if (last && start_of(last) > row.end) last = index.floor(IntegerKey{row.end}.view());
    const bool joins = last && listing_of(last).end >= row.start && listing_of(last).end > closed;
    if (!joins && row.end <= closed) return {};
    if (!joins || start_of(last) > row.start) return join_sessions(owner, row, closed, batch);

    Listing listing = listing_of(last);
    const Entry session = session_of(owner, listing.number);
    session[bounds_].end = listing.end = std::max(listing.end, row.end);
    store(last.value_bytes(), listing);
    return session;
  }

  /// Replaces the open sessions that touch `row` by one. Closed ones only leave the index.
  Entry join_sessions(Entry owner, const Bounds row, Millis closed, const Batch& batch) {
    BlobSortedMap index{owner[index_]};
    Bounds joined = row;
    Entry session;
    const IntegerKey latest_start{row.end};
    for (BlobSortedMap::Item item;
         (item = index.floor(latest_start.view())) && listing_of(item).end >= row.start; index.erase(item)) {
      if (listing_of(item).end <= closed) continue;
      const Entry earlier = session_of(owner, listing_of(item).number);
      joined = {std::min(joined.start, start_of(item)), std::max(joined.end, listing_of(item).end)};
      if (session) absorb(owner, earlier, session, batch);
      session = earlier;
    }
    if (!session) {
      session = session_of(owner, owner[counts_].made++);
      ++owner[counts_].live;
      sessions_->set_timer(session, joined.end + 1);
    }
    session[bounds_] = joined;
    index.insert(IntegerKey{joined.start}.view(), bytes_of(Listing{joined.end, suffix_of(session.key())}));
    return session;
  }

  void absorb(Entry owner, Entry into, Entry from, const Batch& batch) {
    run_steps(batch);
    aggregator_.merge({{into}, {from}});
    sessions_->erase(from);
    --owner[counts_].live;
  }

  void run_steps(const Batch& batch) {
    weigh(steps_, batch, Selection{std::exchange(rows_, {})});
    aggregator_.run(batch.columns(), steps_);
    steps_.clear();
  }

  void release(Entry session) {
    const Entry owner = owners_->find(without_suffix(session.key()));
    if (--owner[counts_].live == 0) {
      owners_->erase(owner);
    } else {
      BlobSortedMap index{owner[index_]};
      const BlobSortedMap::Item item = index.find(IntegerKey{session[bounds_].start}.view());
      if (item && listing_of(item).number == suffix_of(session.key())) index.erase(item);
    }
    sessions_->erase(session);
  }

  Aggregator aggregator_;
  Slot<Bounds> bounds_;
  KeyedState* sessions_;
  Slot<Counts> counts_;
  Slot<Blob> index_;
  KeyedState* owners_;

  Keys keys_;
  std::vector<Entry> row_owners_;
  /// The steps that have yet to run, and their rows.
  Steps steps_;
  std::vector<RowIndex> rows_;
  /// Spares the busy keys of a batch a second lookup for each row.
  std::array<Recent, 64> recent_;
  std::string key_;
};

}  // namespace

std::unique_ptr<WindowStore> make_session_store(const WindowStoreSpec& spec, StateStore& state) {
  return std::make_unique<SessionStore>(spec, state, EntryLayout{}, EntryLayout::never_expiring());
}

}  // namespace weir
