#include "core/quantity_text.hpp"

#include <initializer_list>
#include <string_view>

#include <fmt/core.h>

namespace weir {
namespace {

struct Unit {
  std::string_view name;
  double size;
};

/// `units` ascend.
std::string in_largest_unit(double quantity, std::initializer_list<Unit> units) {
  Unit chosen = *units.begin();
  for (const Unit unit : units) {
    if (quantity >= unit.size) chosen = unit;
  }
  const double number = quantity / chosen.size;
  return number < 100 ? fmt::format("{:.3g} {}", number, chosen.name)
                      : fmt::format("{:.0f} {}", number, chosen.name);
}

}  // namespace

std::string size_text(uint64_t bytes) {
  return in_largest_unit(static_cast<double>(bytes),
                         {{"B", 1}, {"kB", 0x1p10}, {"MB", 0x1p20}, {"GB", 0x1p30}});
}

std::string duration_text(double seconds) {
  return in_largest_unit(seconds,
                         {{"µs", 1e-6}, {"ms", 1e-3}, {"s", 1}, {"min", 60}, {"h", 3600}, {"d", 86'400}});
}

}  // namespace weir
