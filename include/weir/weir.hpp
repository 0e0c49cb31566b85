#pragma once

/// All that a program needs to run SQL, push rows and read results.

#include "weir/feed.hpp"
#include "weir/query.hpp"
#include "weir/session.hpp"
#include "weir/worker.hpp"
