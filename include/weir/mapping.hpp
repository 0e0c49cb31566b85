#pragma once

/// Which SQL type each C++ type stands for, and how its values enter and leave a column.

#include "weir/mapping/containers.hpp"
#include "weir/mapping/numbers.hpp"
#include "weir/mapping/strings.hpp"
#include "weir/mapping/structs.hpp"
#include "weir/mapping/times.hpp"
