#pragma once

#include <list>

#include "actors/post.hpp"

namespace weir::actors {

/// The sending end of a channel. Elements wait here, in order, until the batches among them have credit.
class OutputChannel {
public:
  /// The memory that batches on their way may keep alive. It is small so that they are still in the
  /// processor's cache when they are read.
  static constexpr size_t window_bytes = size_t{2} << 20U;
  /// Whatever their size, so that the sender can make one batch while the receiver reads another.
  static constexpr size_t min_batches = 2;

  /// A receiver in another process saves up this much credit before it answers, since a message costs it
  /// microseconds whatever its size.
  static constexpr size_t least_far_credit = window_bytes / 4;

  /// The channel is one of `fan_out` that share an edge's rows.
  OutputChannel(Link receiver, Post& post, size_t fan_out = 1);

  void push(Element element);
  void grant(Credit credit);
  /// Drops what waits, and all that is pushed later.
  void close();

  bool backed_up() const { return !waiting_.empty(); }
  bool closed() const { return closed_; }
  bool is_far() const { return post_->is_far(receiver_.task); }

private:
  bool try_send(Element& element);
  bool has_credit_for(size_t cost) const;

  Link receiver_;
  Post* post_;
  size_t far_window_bytes_;
  /// A list takes no memory while it is empty, as most are.
  std::list<Element> waiting_;
  size_t bytes_on_way_ = 0;
  size_t batches_on_way_ = 0;
  bool closed_ = false;
};

}  // namespace weir::actors
