#include "weir/clock.hpp"

#include <chrono>

namespace weir {
namespace {

class SystemClock final : public Clock {
public:
  Millis now() const override {
    const auto elapsed = std::chrono::system_clock::now().time_since_epoch();
    return std::chrono::floor<std::chrono::milliseconds>(elapsed).count();
  }
};

}  // namespace

std::shared_ptr<const Clock> system_clock() { return std::make_shared<SystemClock>(); }

}  // namespace weir
