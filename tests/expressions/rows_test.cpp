#include "weir/rows.hpp"

#include <map>

#include <catch2/catch.hpp>

#include "weir/error.hpp"
#include "weir/print.hpp"

namespace weir {
namespace {

using Catch::Contains;
using namespace std::chrono_literals;

struct Place {
  double latitude;
  std::optional<float> height;

  bool operator==(const Place&) const = default;
};

enum class Size : uint8_t { small, large };

struct Everything {
  std::optional<int32_t> id;
  bool paid = false;
  std::string name;
  Size size = Size::small;
  Decimal<10, 2> price;
  Instant time;
  std::chrono::local_time<std::chrono::nanoseconds> local;
  std::chrono::sys_days day;
  std::vector<std::byte> bytes;
  std::vector<std::optional<Place>> places;
  std::map<std::string, std::vector<bool>> flags;
  std::pair<int8_t, uint64_t> pair;

  bool operator==(const Everything&) const = default;
};

struct Order {
  int32_t id;
  std::string city;
};

struct Renamed {
  int64_t id = 0;
  int64_t unlisted = 0;

  static constexpr auto columns = std::tuple{Member{"order id", &Renamed::id}};
};

std::string text_of(const Batch& batch, RowIndex row) {
  std::string text;
  for (const Column& column : batch.columns()) text += value_text(column, row) + "|";
  return text;
}

template <class To, class From>
To adapt(const From& row) {
  const Batch batch =
      RowAdapter::reading(shape_of<From>().columns, shape_of<To>())(to_batch(std::vector<From>{row}));
  return RowReader<To>{batch.columns()}(0);
}

TEST_CASE("the members of a struct are its columns") {
  CHECK(sql_type<Order>().to_string() == "ROW<`id` INT NOT NULL, `city` STRING NOT NULL> NOT NULL");
  CHECK(shape_of<Renamed>().columns == Schema{{"order id", Type::bigint().not_null()}});
  CHECK(shape_of<std::optional<uint32_t>>().columns == Schema{{"f0", Type::bigint()}});
}

TEST_CASE("values come out of a batch as they went in") {
  const Everything full{7,
                        true,
                        "longer than twelve bytes",
                        Size::large,
                        {-150},
                        Instant{1500ms},
                        std::chrono::local_time<std::chrono::nanoseconds>{-1ns},
                        std::chrono::sys_days{std::chrono::days{1}},
                        {std::byte{255}},
                        {Place{1.5, 2}, std::nullopt, Place{3, std::nullopt}},
                        {{"a", {true, false}}},
                        {-1, 2}};
  const Batch batch = to_batch(std::vector{full, Everything{}});
  CHECK(text_of(batch, 0) ==
        "7|TRUE|longer than twelve bytes|1|-1.50|1970-01-01 00:00:01.500|1969-12-31 23:59:59.999999999|"
        "1970-01-02|x'ff'|[(1.5, 2.0), NULL, (3.0, NULL)]|{a=[TRUE, FALSE]}|(-1, 2)|");
  const RowReader<Everything> reader{batch.columns()};
  Everything value = reader(0);
  CHECK((value == full));
  reader.read(1, value);
  CHECK((value == Everything{}));
}

TEST_CASE("a row that does not fit leaves nothing in its writer") {
  RowWriter<std::tuple<std::optional<int>, uint64_t>> writer;
  CHECK_THROWS_WITH(writer.push({std::nullopt, UINT64_MAX}),
                    "18446744073709551615 is out of range for BIGINT");
  writer.push({1, 2}, ChangeKind::remove);
  writer.push({3, 4});
  const Batch batch = writer.take();
  CHECK(text_of(batch, 0) == "1|2|");
  CHECK(batch.kind(0) == ChangeKind::remove);
  CHECK(batch.kind(1) == ChangeKind::insert);
  CHECK(writer.empty());
}

TEST_CASE("columns are matched by name, and converted without loss") {
  struct Wide {
    std::string city;
    double extra;
    std::optional<int64_t> id;
  };
  CHECK(adapt<Order>(Wide{"oslo", 0, 5}).id == 5);
  CHECK_THROWS_WITH(adapt<Order>(Wide{"oslo", 0, 1LL << 40}), Contains("column `id`"));
  CHECK_THROWS_WITH(adapt<Order>(Wide{}), Contains("`id` is NULL"));
  CHECK_THROWS_WITH(adapt<Wide>(Order{}), "there is no `extra` among `id`, `city`");
  CHECK_THROWS_WITH(adapt<int>(1.5), "`f0` is DOUBLE, which does not convert to INT");
  CHECK_THROWS_WITH(adapt<unsigned>(-1), "-1 is out of range for an unsigned integer");
  CHECK_THROWS_WITH(adapt<std::vector<int>>(std::vector<std::optional<int>>{1, std::nullopt}),
                    Contains("an element of `f0` is NULL"));
}

TEST_CASE("columns that a struct lacks are written as NULL") {
  const Schema table{{"city", Type::string()}, {"note", Type::string()}, {"id", Type::bigint()}};
  CHECK(text_of(RowAdapter::writing(shape_of<Order>(), table)(to_batch(std::vector{Order{1, "oslo"}})), 0) ==
        "oslo|NULL|1|");
  CHECK_THROWS_WITH(RowAdapter::writing(shape_of<Order>(), {table[0]}), "there is no `id` among `city`");
}

}  // namespace
}  // namespace weir
