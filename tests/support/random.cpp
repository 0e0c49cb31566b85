#include "tests/support/random.hpp"

#include <cstdlib>
#include <sstream>

#include <catch2/catch.hpp>
#include <rapidcheck.h>

#include "core/errors.hpp"

namespace weir::test {

void check_property(const std::function<void()>& property) {
  rc::detail::TestParams params = rc::detail::configuration().testParams;
  if (secure_getenv("RC_PARAMS") == nullptr) params.seed = 1;
  const rc::detail::TestResult result =
      rc::detail::checkTestable([&] { property(); }, rc::detail::TestMetadata{}, params);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  INFO(message.str());
  REQUIRE(result.is<rc::detail::SuccessResult>());
}

int64_t draw(int64_t least, int64_t most) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}

void require_equal(const std::string& actual, const std::string& expected, const std::string& story) {
  if (actual != expected) throw input_error("{}\ngave     {}\nexpected {}", story, actual, expected);
}

}  // namespace weir::test
