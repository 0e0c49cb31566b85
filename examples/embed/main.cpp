// Pushes clicks into a table, and prints each change to the count of their page.
#include <iostream>

#include <weir/weir.hpp>

namespace {

struct Click {
  std::string page;
  std::string visitor;
};

struct PageViews {
  std::string page;
  int64_t views = 0;
};

void print(const weir::Change<PageViews>& change) {
  std::cout << weir::symbol_of(change.kind) << ' ' << change.row.page << ' ' << change.row.views << '\n';
}

}  // namespace

int main() try {
  weir::Session session;
  const weir::Feed<Click> clicks{session, "clicks"};
  const weir::Job job =
      weir::subscribe<PageViews>(session, "SELECT page, COUNT(*) AS views FROM clicks GROUP BY page", print);

  clicks.push({"/home", "ann"});
  clicks.push({"/pricing", "ann"});
  clicks.push({"/home", "bo"});
  clicks.close();
  job.wait();
} catch (const weir::Error& error) {
  std::cerr << error.report();
  return 1;
}
