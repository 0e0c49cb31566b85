#include <algorithm>
#include <numeric>

#include <catch2/catch.hpp>

#include "core/compare.hpp"
#include "state/row_codec.hpp"
#include "state/sort_key.hpp"
#include "tests/state/churn.hpp"
#include "tests/support/changelog.hpp"
#include "weir/column_builder.hpp"

namespace weir::test {
namespace {

/// [[1, NULL], NULL, [], [NULL]]
Column arrays() {
  ColumnBuilder builder{Type::array(Type::bigint()), 4};
  const ListRef first = builder.set_list(0, 2);
  builder.child(0).set<int64_t>(first.first, 1);
  builder.child(0).set_null(first.first + 1);
  builder.set_null(1);
  builder.set_list(2, 0);
  const ListRef last = builder.set_list(3, 1);
  builder.child(0).set_null(last.first);
  return std::move(builder).finish();
}

Batch awkward_values() {
  const std::string long_text(300, 'y');
  const Batch scalars =
      changelog({Type::string(), Type::decimal(38, 2), Type::float64(), Type::boolean(), Type::timestamp(3)},
                "+I a -0.01 -1e300 TRUE -1 | +I NULL NULL NULL NULL NULL | +I " + long_text +
                    " 123456789012345678901234567890.12 nan FALSE 0 | +I ab 7 0.5 TRUE 5");
  std::vector<Column> columns{scalars.columns().begin(), scalars.columns().end()};
  columns.push_back(arrays());
  columns.push_back(constant_text(Type::bytes(), std::string_view{"\0\1", 2}));
  return scalars.with_columns(std::move(columns));
}

}  // namespace

TEST_CASE("packed rows read back as they were") {
  const Batch batch = awkward_values();
  std::vector<Type> types;
  for (const Column& column : batch.columns()) types.push_back(column.type());
  RowPacker packer;
  CHECK(text_of(Batch{unpack_rows(types, packer.pack(batch)), batch.rows()}) == text_of(batch));
  for (const RowIndex row : batch.rows()) {
    for (size_t column = 0; column < types.size(); ++column) {
      std::string alone;
      pack_value(alone, batch.columns()[column], row);
      CHECK(packed_value_at(packer.rows()[row], types, column) == alone);
    }
  }
}

TEST_CASE("tightly packed rows read back as they were, whatever the size of their numbers") {
  std::string changes = "+I NULL 0 0";
  for (int bits = 0; bits < 63; ++bits) {
    for (const int64_t number :
         {int64_t{1} << bits, (int64_t{1} << bits) - 1, -(int64_t{1} << bits), -(int64_t{1} << bits) - 1})
      changes += " | +I " + std::to_string(number) + " " + std::to_string(number) + " " +
                 std::to_string(number % 1'000'000'000'000);
  }
  for (const Batch& batch :
       {awkward_values(), changelog({Type::bigint(), Type::decimal(38, 0), Type::timestamp(3)}, changes)}) {
    std::vector<Type> types;
    for (const Column& column : batch.columns()) types.push_back(column.type());
    RowPacker packer{Packing::tight};
    CHECK(text_of(Batch{unpack_rows(types, packer.pack(batch)), batch.rows()}) == text_of(batch));
    CHECK(packer.rows().bytes() < RowPacker{}.pack(batch).bytes());
  }
}

TEST_CASE("sort keys order as their values do") {
  const Batch batch = awkward_values();
  const bool descending = GENERATE(false, true);
  for (int column = 0; column < std::ssize(batch.columns()); ++column) {
    SortKeyPacker packer{{{.column = column, .descending = descending, .nulls_first = !descending}}};
    const PackedRows& keys = packer.pack(batch);
    for (const RowIndex left : batch.rows()) {
      for (const RowIndex right : batch.rows()) {
        const std::weak_ordering order =
            compare_values(batch.column(column), left, batch.column(column), right);
        CHECK((keys[left] < keys[right]) == (descending ? std::is_gt(order) : std::is_lt(order)));
      }
    }
  }
}

TEST_CASE("sort keys are put in order, ties in the order of their indexes") {
  const size_t shared = GENERATE(0, 60, 200);
  const size_t size = GENERATE(3, 30, 100);
  Churn churn;
  PackedRows keys;
  for (int i = 0; i < 3000; ++i) {
    std::string key(shared + size, 'a');
    if (churn.below(4) != 0) key[shared + churn.below(size)] = static_cast<char>(churn.below(3) * 127);
    // As in real keys, none is the start of another.
    keys.append(key + (churn.below(2) == 0 ? "." : "longer"));
    keys.end_row();
  }
  std::vector<RowIndex> expected(keys.size());
  std::iota(expected.begin(), expected.end(), 0);
  std::ranges::stable_sort(expected, {}, [&](RowIndex index) { return keys[index]; });
  CHECK(sorted_order(keys) == expected);
}

}  // namespace weir::test
