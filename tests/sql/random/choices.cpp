#include "tests/sql/random/choices.hpp"

#include <algorithm>
#include <utility>

namespace weir::test {

int Choices::below(size_t count) {
  if (next_ == tape_.size()) tape_.push_back(random_ ? (*random_)() % count : 0);
  return tape_[next_++] %= count;
}

Tape shrink(Tape tape, const std::function<bool(Choices&)>& fails) {
  const auto adopts = [&](const Tape& candidate) {
    Choices choices{candidate};
    if (candidate == tape || !fails(choices)) return false;
    const Tape used = choices.tape();
    if (std::pair{used.size(), used} >= std::pair{tape.size(), tape}) return false;
    tape = used;
    return true;
  };
  const auto adopts_edit = [&](ptrdiff_t start, ptrdiff_t length) {
    if (start + length > std::ssize(tape)) return false;
    Tape cut = tape;
    cut.erase(cut.begin() + start, cut.begin() + start + length);
    Tape zeroed = tape;
    std::fill_n(zeroed.begin() + start, length, 0);
    return adopts(cut) || adopts(zeroed);
  };
  for (Tape before; std::exchange(before, tape) != tape;) {
    for (const ptrdiff_t length : {64, 16, 8, 2, 1}) {
      for (ptrdiff_t start = 0; start < std::ssize(tape);) {
        if (!adopts_edit(start, length)) start += std::max<ptrdiff_t>(1, length / 8);
      }
    }
  }
  return tape;
}

}  // namespace weir::test
