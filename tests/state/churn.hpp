#pragma once

#include <random>
#include <string>

#include <catch2/catch.hpp>

namespace weir::test {

/// Long runs that grow and then shrink a collection, so that it is rebuilt many times.
class Churn {
public:
  static constexpr int steps = 20'000;

  size_t below(size_t bound) { return engine_() % bound; }
  bool adds(int step) { return below(10) < (step < steps / 2 ? 7 : 2); }
  std::string word() {
    const size_t number = below(3000);
    return std::string(number % 50, 'x') + std::to_string(number);
  }

private:
  std::mt19937 engine_{Catch::rngSeed()};
};

}  // namespace weir::test
