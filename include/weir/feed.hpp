#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "weir/rows.hpp"
#include "weir/session.hpp"

namespace weir {

class FeedQueue;

namespace detail {

/// The part of `Feed` that is the same for all types of row.
class FeedPort {
public:
  enum class Patience : uint8_t { wait, give_up };

  /// Rows that are not yet a batch. The table's lock guards them.
  struct Draft {
    std::shared_ptr<BatchWriter> writer;
    RowAdapter to_table;
  };

  /// The most rows that a waiting push adds at once.
  static constexpr size_t slice_rows = 4096;

  FeedPort(Session& session, std::string_view table, const RowShape& shape,
           std::shared_ptr<BatchWriter> writer);

  /// Calls `write`, which adds rows of `kinds` to the writer, once there is room. False if it gave up.
  bool append(ChangeSet kinds, Patience patience, const std::function<void()>& write) const;
  void close() const;

private:
  FeedQueue& queue() const;

  std::shared_ptr<FeedQueue> queue_;
  std::shared_ptr<Draft> draft_;
};

}  // namespace detail

/// Pushes rows into a table of the `feed` connector. Any thread may call it, and copies are cheap.
///
///     weir::Feed<Click> clicks{session, "clicks"};
///     clicks.push({"/home", 12});
///
/// Each job reads what is pushed after it has started. Rows that come before the first job are kept for it.
/// A push throws if the table is closed, or if the jobs that read it have all ended.
template <class T>
class Feed {
public:
  /// If there is no such table, it makes a temporary one with the columns of `T`.
  Feed(Session& session, std::string_view table) : port_{session, table, shape_of<T>(), writer_} {}

  /// These wait while a job is too far behind.
  void push(const T& row, ChangeKind kind = ChangeKind::insert) const { add(row, kind, Patience::wait); }
  void push_all(std::span<const T> rows) const { add_in_slices(rows); }
  /// No job sees the `-U` of an update without the `+U` that follows it here.
  void push_all(std::span<const Change<T>> changes) const { add_in_slices(changes); }

  /// These never wait. They push everything, or nothing and return false.
  [[nodiscard]] bool try_push(const T& row, ChangeKind kind = ChangeKind::insert) const {
    return add(row, kind, Patience::give_up);
  }
  [[nodiscard]] bool try_push_all(std::span<const T> rows) const { return add(rows, Patience::give_up); }
  [[nodiscard]] bool try_push_all(std::span<const Change<T>> changes) const {
    return add(changes, Patience::give_up);
  }

  /// Ends the table: jobs finish what was pushed, and open windows fire.
  void close() const { port_.close(); }

private:
  using Patience = detail::FeedPort::Patience;

  static ChangeKind kind_of(const T& /*row*/) { return ChangeKind::insert; }
  static ChangeKind kind_of(const Change<T>& change) { return change.kind; }
  void write(const T& row) const { writer_->push(row); }
  void write(const Change<T>& change) const { writer_->push(change.row, change.kind); }

  bool add(const T& row, ChangeKind kind, Patience patience) const {
    const auto write_all = [&] { writer_->push(row, kind); };
    return port_.append({kind}, patience, std::cref(write_all));
  }

  template <class Item>
  bool add(std::span<const Item> items, Patience patience) const {
    ChangeSet kinds{};
    for (const Item& item : items) kinds = kinds | ChangeSet{kind_of(item)};
    const auto write_all = [&] {
      for (const Item& item : items) write(item);
    };
    return port_.append(kinds, patience, std::cref(write_all));
  }

  template <class Item>
  void add_in_slices(std::span<const Item> items) const {
    while (!items.empty()) {
      size_t size = std::min(items.size(), detail::FeedPort::slice_rows);
      if (size < items.size() && kind_of(items[size - 1]) == ChangeKind::update_before) ++size;
      add(items.first(size), Patience::wait);
      items = items.subspan(size);
    }
  }

  std::shared_ptr<RowWriter<T>> writer_ = std::make_shared<RowWriter<T>>();
  detail::FeedPort port_;
};

}  // namespace weir
