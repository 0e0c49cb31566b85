#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <random>
#include <string>
#include <vector>

namespace weir::test {

using Tape = std::vector<uint8_t>;

/// The decisions that make a random input. Generators treat 0 as the simplest, so that any input can be
/// shrunk by shrinking its tape, with no knowledge of its shape.
class Choices {
public:
  explicit Choices(uint64_t seed) : random_{seed} {}
  /// Replays a tape, and then chooses 0.
  explicit Choices(Tape tape) : tape_{std::move(tape)} {}

  /// `count` is at most 256.
  int below(size_t count);
  bool one_in(int count) { return below(count) == count - 1; }
  template <class Item>
  Item among(const std::vector<Item>& items) {
    return items[below(items.size())];
  }
  std::string word(std::initializer_list<const char*> words) { return words.begin()[below(words.size())]; }

  /// What has been chosen so far.
  Tape tape() const { return {tape_.begin(), tape_.begin() + static_cast<ptrdiff_t>(next_)}; }

private:
  std::optional<std::mt19937_64> random_;
  Tape tape_;
  size_t next_ = 0;
};

/// A tape that still `fails`, and from which no short stretch can be cut and no choice lowered.
Tape shrink(Tape tape, const std::function<bool(Choices&)>& fails);

}  // namespace weir::test
