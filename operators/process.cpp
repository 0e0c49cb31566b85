#include "operators/process.hpp"

#include <algorithm>

#include "core/user_code.hpp"
#include "state/keyed_timers.hpp"
#include "weir/column_builder.hpp"

namespace weir {
namespace {

/// The keys that the user's code is called for, one after another: those of a batch's rows, or of timers that
/// are due at one time.
struct Round {
  std::vector<Entry> entries;
  std::vector<void**> states;
  /// Of rows. A timer's key is unpacked if it is asked for.
  std::optional<Column> keys;
  Selection rows;
  /// For each position, if the stream has event time. Watermarks ascend.
  std::vector<Millis> times;
  std::vector<Millis> watermarks;
};

// Invariant: before a row is processed, every timer at or before the watermark that it met has fired. So what
// the user's code sees does not depend on where batches end.
class Process final : public Operator, private detail::KeyCursor {
public:
  Process(ProcessSpec spec, const TaskContext& context)
      : spec_{std::move(spec)},
        clock_{context.clock},
        max_rows_{context.max_rows},
        slot_{layout_.add_object(*spec_.logic.state)},
        table_{&context.state->add(layout_)},
        event_timers_{*context.state},
        processing_timers_{*context.state},
        logic_{spec_.logic.make(*this)} {}

  Output on_changes(Port /*port*/, Batch batch) override {
    begin_rows(batch);
    const Batch rows = batch.with_columns(batch.columns_at(spec_.row));
    for (size_t next = 0; next < rows.size(); next = position) {
      if (is_due(rows_.watermarks[next])) co_yield fire(TimeDomain::event, rows_.watermarks[next]);
      enter(rows_, next);
      if (const std::optional<Millis> due = event_timers_.next()) stop_at(*due, next);
      run_user_code(spec_.words, [&] { logic_->on_rows(rows, max_rows_); });
      if (note_output()) co_yield take_output();
    }
    watermark_ = rows_.watermarks.back();
    if (is_due(watermark_)) co_yield fire(TimeDomain::event, watermark_);
    release(rows_.entries);
    release_timers();
    rows_.keys.reset();
    if (waiting_ > 0) co_yield take_output();
  }

  Output on_watermark(Millis watermark) override {
    ended_ = watermark == end_of_time;
    if (ended_) co_yield fire(TimeDomain::processing, end_of_time);
    co_yield fire(TimeDomain::event, std::max(watermark_, watermark));
    if (waiting_ > 0) co_yield take_output();
  }

  std::optional<Millis> next_timer() const override { return processing_timers_.next(); }

  Output on_timer(Millis now) override {
    co_yield fire(TimeDomain::processing, now);
    if (waiting_ > 0) co_yield take_output();
  }

private:
  std::pair<const Column*, RowIndex> key() override {
    if (!round_->keys) {
      PackedRows packed;
      for (const Entry entry : round_->entries) {
        packed.append(entry.key().bytes);
        packed.end_row();
      }
      round_->keys = unpack_rows({&spec_.key_type, 1}, packed).front();
    }
    return {&*round_->keys, round_->rows[position]};
  }

  Millis event_time() const override {
    require_event_time();
    return round_->times[position];
  }
  Millis watermark() const override { return round_ == &rows_ ? rows_.watermarks[position] : watermark_; }
  Millis now() const override { return clock_->now(); }

  // Once time has ended every timer is due at once, so one that set the next would never let the job end.
  void set_timer(Millis time, TimeDomain domain) override {
    if (!spec_.logic.has_timers) throw Error{"it sets a timer, but has no `on_timer(weir::Timer, Context&)`"};
    if (domain == TimeDomain::event) require_event_time();
    if (ended_) return;
    timers_in(domain).set(round_->entries[position].key(), time);
    if (domain == TimeDomain::event && round_ == &rows_) stop_at(time, position);
  }

  void cancel_timer(Millis time, TimeDomain domain) override {
    timers_in(domain).cancel(round_->entries[position].key(), time);
  }

  void require_event_time() const {
    if (spec_.time) return;
    throw Error{"its stream has no event time"}.hint(
        "call with_event_time() on the source, or let the query select a column that has a WATERMARK");
  }

  KeyedTimers& timers_in(TimeDomain domain) {
    return domain == TimeDomain::event ? event_timers_ : processing_timers_;
  }
  bool is_due(Millis watermark) const { return event_timers_.next() && *event_timers_.next() <= watermark; }

  /// Ends the stretch before the first row after `row` that must see a timer at `time` fired.
  void stop_at(Millis time, size_t row) {
    const std::span ahead = std::span{rows_.watermarks}.subspan(row + 1, end - row - 1);
    if (!ahead.empty() && ahead.back() >= time)
      end = row + 1 + (std::ranges::lower_bound(ahead, time) - ahead.begin());
  }

  void begin_rows(const Batch& batch) {
    rows_.keys = batch.column(spec_.key);
    rows_.rows = batch.rows();
    keys_.assign({&*rows_.keys, 1}, batch.rows());
    table_->find_or_add(keys_, rows_.entries);
    locate_states(rows_);
    rows_.watermarks.assign(batch.size(), watermark_);
    if (!spec_.time) return;
    rows_.times.resize(batch.size());
    const ColumnView<Timestamp> times = batch.column(*spec_.time).view<Timestamp>();
    WatermarkCursor cursor{batch, watermark_};
    for (size_t i = 0; const RowIndex row : batch.rows()) {
      if (times.is_null(row)) throw Error{"the event time of a row is NULL"}.within(spec_.words);
      rows_.times[i] = times[row].millis;
      rows_.watermarks[i++] = cursor.at(row);
    }
    latest_time_ = std::max(latest_time_, std::ranges::max(rows_.times));
  }

  void locate_states(Round& round) const {
    round.states.clear();
    for (const Entry entry : round.entries) prefetch(*round.states.emplace_back(&entry[slot_]));
  }

  void enter(Round& round, size_t first) {
    round_ = &round;
    states = round.states;
    position = first;
    end = round.entries.size();
  }

  Output fire(TimeDomain domain, Millis until) {
    if (domain == TimeDomain::event) watermark_ = until;
    while (const std::optional<Millis> time = begin_timers(domain, until)) {
      for (enter(timers_, 0); position < end;) {
        run_user_code(spec_.words, [&] { logic_->on_timers(*time, domain, max_rows_); });
        if (note_output()) co_yield take_output();
      }
      fired_.insert(fired_.end(), timers_.entries.begin(), timers_.entries.end());
      // The rows in hand may have the same entries.
      if (!rows_.keys) release_timers();
    }
  }

  /// Timers of one time belong to different keys, so none of them can cancel another.
  std::optional<Millis> begin_timers(TimeDomain domain, Millis until) {
    timers_.entries.clear();
    while (timers_.entries.size() < max_rows_) {
      const std::optional<KeyedState::Due> due = timers_in(domain).pop_due(until, *table_);
      if (!due) break;
      until = due->time;
      timers_.entries.push_back(due->entry);
    }
    if (timers_.entries.empty()) return std::nullopt;
    locate_states(timers_);
    timers_.keys.reset();
    timers_.rows = Selection::all(static_cast<RowIndex>(timers_.entries.size()));
    const Millis in_time = watermark_ == end_of_time ? latest_time_ : std::max(latest_time_, watermark_ + 1);
    timers_.times.assign(timers_.entries.size(), domain == TimeDomain::event ? until : in_time);
    return until;
  }

  void release(std::span<const Entry> entries) {
    table_->erase_if(entries, [this](Entry entry) { return entry[slot_] == nullptr; });
  }
  void release_timers() {
    release(fired_);
    fired_.clear();
  }

  /// Gives the latest output its times, and the watermarks that its rows met. True if a batch is full.
  bool note_output() {
    for (const RowIndex origin : origins) {
      if (spec_.time) output_times_.push_back(round_->times[origin]);
      if (round_ == &rows_ && rows_.watermarks[origin] > marked_)
        marks_.push_back({waiting_, marked_ = rows_.watermarks[origin]});
      ++waiting_;
    }
    origins.clear();
    return waiting_ >= max_rows_;
  }

  Batch take_output() {
    Batch output = logic_->take_output();
    waiting_ = 0;
    if (!spec_.time) return output;
    ColumnBuilder times{spec_.time_type, output.size()};
    for (const RowIndex row : output.rows()) times.set<Timestamp>(row, {output_times_[row]});
    output_times_.clear();
    std::vector<Column> columns{output.columns().begin(), output.columns().end()};
    columns.push_back(std::move(times).finish());
    marked_ = start_of_time;
    return output.with_columns(std::move(columns)).with_marks(std::exchange(marks_, {}));
  }

  ProcessSpec spec_;
  std::shared_ptr<const Clock> clock_;
  RowIndex max_rows_;
  EntryLayout layout_;
  Slot<void*> slot_;
  KeyedState* table_;
  KeyedTimers event_timers_;
  KeyedTimers processing_timers_;
  std::unique_ptr<detail::KeyedLogic> logic_;

  Millis watermark_ = start_of_time;
  Millis latest_time_ = 0;
  bool ended_ = false;

  Keys keys_;
  Round rows_;
  Round timers_;
  Round* round_ = &rows_;
  /// The entries of timers that have fired, until those without state can be erased.
  std::vector<Entry> fired_;

  /// Of the output that the logic holds.
  RowIndex waiting_ = 0;
  std::vector<Millis> output_times_;
  std::vector<WatermarkMark> marks_;
  Millis marked_ = start_of_time;
};

}  // namespace

OperatorFactory make_process(ProcessSpec spec) {
  return [spec = std::move(spec)](const TaskContext& context) {
    return std::make_unique<Process>(spec, context);
  };
}

}  // namespace weir
