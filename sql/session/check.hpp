#pragma once

#include <memory>
#include <vector>

#include "sql/session/state.hpp"
#include "weir/session.hpp"

namespace weir::session {

/// The error of each statement that would be refused, less those that only follow from an earlier one.
std::vector<Error> check_script(State state, std::shared_ptr<const Script> script, SessionListener& listener);

}  // namespace weir::session
