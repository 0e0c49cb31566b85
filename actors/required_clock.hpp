#pragma once

#include <memory>

#include "weir/clock.hpp"
#include "weir/error.hpp"

namespace weir::actors {

inline std::shared_ptr<const Clock> required(std::shared_ptr<const Clock> clock) {
  if (!clock) throw Error{"`RuntimeOptions::clock` is null"}.hint("leave it out for the system's clock");
  return clock;
}

}  // namespace weir::actors
