#include "tests/operators/random_rows.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "tests/support/changelog.hpp"
#include "tests/support/random.hpp"

namespace weir::test {

Row Row::random(Millis earliest) {
  const int64_t key = draw(0, 3);
  return {key == 3 ? std::nullopt : std::optional{key}, draw(0, 3), earliest + draw(0, 4)};
}

std::string Row::text() const {
  return fmt::format("{} {} {}", key ? std::to_string(*key) : "NULL", value, time);
}

std::string RandomInput::insert(const Row& row) { return "+I " + rows.emplace_back(row).text(); }

std::string RandomInput::change(bool updating) {
  if (!updating || rows.empty() || draw(0, 4) < 3) return insert(Row::random());
  const Row gone = rows[draw(0, std::ssize(rows) - 1)];
  rows.erase(std::ranges::find(rows, gone));
  if (draw_bool()) return "-D " + gone.text();
  return fmt::format("-U {} | +U {}", gone.text(), rows.emplace_back(Row::random()).text());
}

std::string RandomInput::retract_all() {
  std::string changes;
  for (const Row& row : std::exchange(rows, {})) changes = joined(changes, "-D " + row.text());
  return changes;
}

std::string several(const std::function<std::string()>& change) {
  std::string changes;
  for (int64_t count = draw(1, 5); count > 0; --count) changes = joined(changes, change());
  return changes;
}

}  // namespace weir::test
