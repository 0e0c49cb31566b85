#include "operators/upserts.hpp"

#include <catch2/catch.hpp>

#include "tests/operators/harness.hpp"

namespace weir::test {

TEST_CASE("a -U is dropped if its key is updated, and otherwise deletes the key") {
  OperatorHarness upserts{make_upserts({0}), {Type::string(), Type::bigint()}};
  CHECK(upserts.push("+I oslo 1 | -U oslo 1 | +U oslo 2") == "+I oslo 1 | +U oslo 2");
  CHECK(upserts.push("-U oslo 2 | +U rome 1") == "-D oslo 2 | +U rome 1");
  CHECK(upserts.push("-U rome 1") == "-D rome 1");
}

}  // namespace weir::test
