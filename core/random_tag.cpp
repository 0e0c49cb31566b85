#include "core/random_tag.hpp"

#include <random>

#include <fmt/core.h>

namespace weir {

std::string random_tag() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}", random(), random());
}

}  // namespace weir
