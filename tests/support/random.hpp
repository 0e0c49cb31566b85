#pragma once

#include <cstdint>
#include <functional>
#include <string>

/// Property tests, with RapidCheck behind one small header: its own are slow to compile.
namespace weir::test {

/// Runs `property` on many random inputs, from a fixed seed unless `RC_PARAMS` gives another. It draws its
/// input with `draw` and fails by throwing; the failure is shrunk, and fails the current test.
void check_property(const std::function<void()>& property);

/// From `least` to `most`, shrinking towards `least`.
int64_t draw(int64_t least, int64_t most);
inline bool draw_bool() { return draw(0, 1) == 1; }

/// Throws, showing both and the `story` of the input, unless they are equal.
void require_equal(const std::string& actual, const std::string& expected, const std::string& story = {});

}  // namespace weir::test
