#pragma once

#include <string>

namespace weir {

/// Sixteen hexadecimal digits that no other call, in any process, is likely to give.
std::string random_tag();

}  // namespace weir
