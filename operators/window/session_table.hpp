#pragma once

#include "operators/window/window_spec.hpp"

namespace weir {

/// `make_window_table` for sessions.
OperatorFactory make_session_table(const WindowTableSpec& spec);

}  // namespace weir
