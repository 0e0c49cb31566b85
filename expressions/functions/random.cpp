#include <array>
#include <bit>
#include <cerrno>
#include <system_error>

#include <sys/random.h>

#include "core/errors.hpp"
#include "expressions/folding.hpp"
#include "expressions/functions/families.hpp"

namespace weir {
namespace {

/// The operating system's random bits, fetched a block at a time. Copies do not share what is left of a
/// block.
class Entropy {
public:
  Entropy() = default;
  Entropy(const Entropy& /*other*/) {}
  Entropy& operator=(const Entropy&) = delete;
  ~Entropy() = default;

  uint64_t next() {
    if (left_ == 0) {
      if (getentropy(block_.data(), sizeof block_) != 0) {
        throw environment_error("cannot get random numbers: {}", std::generic_category().message(errno));
      }
      left_ = block_.size();
    }
    return block_[--left_];
  }

private:
  std::array<uint64_t, 32> block_{};
  size_t left_ = 0;
};

/// The generator that the Java library specifies, so that a seed gives Flink's numbers.
class JavaRandom {
public:
  explicit JavaRandom(uint64_t seed) : state_{seed ^ multiplier} {}

  double fraction() {
    const int64_t high = next_bits(26);
    return static_cast<double>((high << 27) + next_bits(27)) * 0x1p-53;
  }

  int64_t below(int64_t bound) {
    constexpr int64_t span = int64_t{1} << 31;
    if (bound <= 0 || bound >= span) throw input_error("the bound must be a positive INT, but is {}", bound);
    int64_t draw = next_bits(31);
    if (std::has_single_bit(static_cast<uint64_t>(bound))) return (bound * draw) >> 31;
    // Draws from the last, incomplete run of `bound` numbers would favour the small ones.
    while (draw - (draw % bound) + bound > span) draw = next_bits(31);
    return draw % bound;
  }

private:
  static constexpr uint64_t multiplier = 0x5DEECE66D;

  int64_t next_bits(int count) {
    state_ = ((state_ * multiplier) + 11) & ((uint64_t{1} << 48) - 1);
    return static_cast<int64_t>(state_ >> (48 - count));
  }

  uint64_t state_;
};

/// Seeded on first use, so that each partition has a sequence of its own.
class UnseededRandom {
public:
  JavaRandom& get() { return random_ ? *random_ : random_.emplace(Entropy{}.next()); }

private:
  std::optional<JavaRandom> random_;
};

/// A constant seed starts one sequence. As in Flink, any other starts anew in each row.
class SeededRandom {
public:
  explicit SeededRandom(const CallSite& call) : continues_{constant_value(*call.argument(0)) != nullptr} {}

  JavaRandom& get(int64_t seed) { return random_ && continues_ ? *random_ : random_.emplace(seed); }

private:
  bool continues_;
  std::optional<JavaRandom> random_;
};

std::string random_uuid(Entropy& entropy) {
  const uint64_t high = entropy.next();
  const uint64_t low = entropy.next();
  return fmt::format("{:08x}-{:04x}-4{:03x}-{:04x}-{:012x}", high >> 32, (high >> 16) & 0xFFFF, high & 0xFFF,
                     0x8000 | (low >> 50), low & 0xFFFF'FFFF'FFFF);
}

}  // namespace

void add_random_functions(FunctionRegistry& registry) {
  registry.begin_family("Mathematics");
  registry.add({"RAND", "RAND([seed])", "A random DOUBLE from 0 up to, but not including, 1."})
      .nondeterministic()
      .lifted([random = UnseededRandom{}]() mutable { return random.get().fraction(); })
      .overload({param::integer}, [](CallSite& call) {
        return call.lift(Type::float64(), [random = SeededRandom{call}](int64_t seed) mutable {
          return random.get(seed).fraction();
        });
      });
  registry
      .add({"RAND_INTEGER", "RAND_INTEGER([seed, ]bound)",
            "A random INT from 0 up to, but not including, `bound`."})
      .nondeterministic()
      .fallible()
      .lifted(Type::integer(),
              [random = UnseededRandom{}](int64_t bound) mutable { return random.get().below(bound); })
      .overload({param::integer, param::integer}, [](CallSite& call) {
        return call.lift(Type::integer(), [random = SeededRandom{call}](int64_t seed, int64_t bound) mutable {
          return random.get(seed).below(bound);
        });
      });
  registry.add({"UUID", "UUID()", "A random (version 4) UUID."})
      .nondeterministic()
      .lifted(Type::character(36), [entropy = Entropy{}]() mutable { return random_uuid(entropy); });
}

}  // namespace weir
