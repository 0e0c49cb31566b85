#include <catch2/catch.hpp>

#include "operators/lookup/lookup_join.hpp"
#include "tests/operators/harness.hpp"

namespace weir::test {
namespace {

/// Finds the key `n` in `n` rows, and notes what it is asked.
class Repeater final : public LookupClient {
public:
  explicit Repeater(std::string& asked) : asked_{&asked} {}

  Found find(const Batch& keys) override {
    std::vector<RowIndex> finders;
    for (const RowIndex key : keys.rows()) {
      const int64_t value = keys.column(0).at<int64_t>(key);
      *asked_ += std::to_string(value);
      finders.insert(finders.end(), value, key);
    }
    *asked_ += ';';
    return {keys.gather(finders), finders};
  }

private:
  std::string* asked_;
};

OperatorHarness left_join(std::string& asked, std::optional<LookupCachePolicy> cache) {
  const Type type = Type::integer();
  const TableLookup table{.cache = cache,
                          .connect = [&](const LookupRequest&) { return std::make_unique<Repeater>(asked); }};
  return {make_lookup_join({.table = std::make_shared<TableLookup>(table),
                            .types = {type},
                            .request = {{0}, {0}},
                            .key = {column_ref(0, type)},
                            .outputs = {column_ref(1, type)},
                            .outer = true}),
          {type}};
}

}  // namespace

TEST_CASE("a lookup join asks once for the distinct keys of a batch, and passes retractions on", "[lookup]") {
  std::string asked;
  auto join = left_join(asked, std::nullopt);
  CHECK(join.push("+I 1 | +I 0 | +I NULL | -U 2 | +U 1 | -D 0") ==
        "+I 1 1 | +I 0 NULL | +I NULL NULL | -U 2 2 | -U 2 2 | +U 1 1 | -D 0 NULL");
  join.push("+I 1");
  CHECK(asked == "102;1;");
}

TEST_CASE("a lookup cache forgets by size, age and disuse", "[lookup]") {
  const auto asked_under = [](LookupCachePolicy policy) {
    std::string asked;
    auto join = left_join(asked, policy);
    Millis now = 0;
    for (const char* change : {"+I 1", "+I 0", "+I 1", "+I 2", "+I 1", "+I 0"}) {
      join.set_clock(now++);
      join.push(change);
    }
    return asked;
  };
  CHECK(asked_under({.max_keys = 3}) == "1;0;2;");
  CHECK(asked_under({.max_keys = 2}) == "1;0;2;0;");
  CHECK(asked_under({.max_keys = 3, .keeps_misses = false}) == "1;0;2;0;");
  CHECK(asked_under({.after_write = Duration{3}}) == "1;0;2;1;0;");
  CHECK(asked_under({.after_access = Duration{3}}) == "1;0;2;0;");
}

}  // namespace weir::test
