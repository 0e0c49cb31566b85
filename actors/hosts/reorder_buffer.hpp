#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <utility>

namespace weir::actors {

/// Hands out results in the order in which they were asked for, whatever order they arrive in.
template <class Request, class Result>
class ReorderBuffer {
public:
  using Ticket = uint64_t;

  Ticket reserve(Request request) {
    places_.push_back({std::move(request), std::nullopt});
    return first_ + places_.size() - 1;
  }
  void fill(Ticket ticket, Result result) { places_[ticket - first_].result = std::move(result); }

  size_t size() const { return places_.size(); }
  bool ready() const { return !places_.empty() && places_.front().result; }
  /// Needs `ready`.
  std::pair<Request, Result> take() {
    std::pair<Request, Result> taken{std::move(places_.front().request), std::move(*places_.front().result)};
    places_.pop_front();
    ++first_;
    return taken;
  }

private:
  struct Place {
    Request request;
    std::optional<Result> result;
  };

  std::deque<Place> places_;
  Ticket first_ = 0;
};

}  // namespace weir::actors
