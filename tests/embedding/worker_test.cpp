#include "weir/worker.hpp"

#include <map>
#include <mutex>

#include <catch2/catch.hpp>

#include "weir/feed.hpp"
#include "weir/functions.hpp"
#include "weir/pipeline.hpp"
#include "weir/query.hpp"

namespace weir {
namespace {

using Catch::Contains;

struct Visit {
  int64_t page;
  int64_t number;
};

/// What one process has seen: the highest number of each page.
class Tally {
public:
  void add(const Visit& visit) {
    const std::scoped_lock lock{mutex_};
    pages[visit.page] = std::max(pages[visit.page], visit.number);
  }

  std::map<int64_t, int64_t> pages;

private:
  std::mutex mutex_;
};

/// Numbers the visits of each page, and tells the tally of the process that it runs in.
struct CountVisits {
  using Context = KeyContext<int64_t, int64_t, Visit>;

  Tally* tally;

  void on_row(const Visit& visit, Context& context) const {
    const Visit numbered{visit.page, ++context.state()};
    tally->add(numbered);
    context.emit(numbered);
  }
};

constexpr int64_t page_count = 50;

Pipeline count_visits(Session& session, std::string_view visits, Tally& tally,
                      std::string_view step = "count") {
  Pipeline pipeline{session};
  pipeline
      .source("visits",
              [total = std::stol(std::string{visits})](int64_t index) {
                return index < total ? std::optional{Visit{index, 0}} : std::nullopt;
              })
      .map([](const Visit& visit) { return Visit{visit.page % page_count, 0}; })
      .key_by(&Visit::page)
      .process(step, CountVisits{&tally})
      .sink("discard", [](const Visit& /*visit*/) {});
  return pipeline;
}

/// A program that is a node.
struct Program {
  Tally tally;
  Worker worker{{.listen = "127.0.0.1:0",
                 .threads = 1,
                 .topologies = {{"visits", [this](Session& session, std::string_view visits) {
                                   return count_visits(session, visits, tally).topology();
                                 }}}}};
};

struct TwoNodes {
  TwoNodes() {
    session.execute("SET 'weir.nodes' = '" + first.worker.address() + ',' + second.worker.address() + "'");
  }

  Program first;
  Program second;
  Session session;
  Tally own;
};

TEST_CASE_METHOD(TwoNodes, "programs that are nodes share the keys of a custom operator") {
  count_visits(session, "10000", own).start(Recipe{"visits", "10000"}).wait();

  CHECK(own.pages.empty());
  CHECK_FALSE(first.tally.pages.empty());
  CHECK_FALSE(second.tally.pages.empty());
  first.tally.pages.merge(second.tally.pages);
  CHECK(second.tally.pages.empty());  // No page was counted on both.
  CHECK(first.tally.pages.size() == page_count);
  for (const auto& [page, visits] : first.tally.pages) CHECK(visits == 10000 / page_count);
}

TEST_CASE_METHOD(TwoNodes, "a node refuses a topology that it does not know, or builds differently") {
  const std::string node = "node " + first.worker.address();
  CHECK_THROWS_WITH(count_visits(session, "1", own).start(Recipe{"visitors", "1"}),
                    Contains(node + ": it knows no topology 'visitors'"));
  CHECK_THROWS_WITH(count_visits(session, "1", own, "recount").start(Recipe{"visits", "1"}),
                    Contains(node + ": it builds another topology") && Contains("`recount`"));
  CHECK_THROWS_WITH(count_visits(session, "1", own).start(), Contains("needs a recipe"));

  Pipeline{session}.source("few", std::vector<Visit>{{1, 1}}).as_table("few");
  CHECK_THROWS_WITH(session.execute("SELECT * FROM few"), Contains(node) && Contains("`few`"));
}

TEST_CASE_METHOD(TwoNodes, "a node that lacks a function says so, even if it hides a built-in one") {
  session.add_function(scalar_function("abs", [](int64_t value) { return value; }));
  CHECK_THROWS_WITH(session.execute("SELECT ABS(CAST(-1 AS BIGINT))"),
                    Contains("it lacks the function `abs`"));
  CHECK_NOTHROW(session.execute("SELECT 1"));
}

TEST_CASE_METHOD(TwoNodes, "pushed rows and callbacks stay with the client") {
  const Feed<Visit> visits{session, "visits"};
  const Job job = subscribe<Visit>(session, "SELECT page, COUNT(*) AS number FROM visits GROUP BY page",
                                   [this](const Change<Visit>& change) { own.add(change.row); });
  for (int64_t index = 0; index < 10000; ++index) visits.push({index % page_count, 0});
  visits.close();
  job.wait();

  CHECK(own.pages.size() == page_count);
  for (const auto& [page, count] : own.pages) CHECK(count == 10000 / page_count);
  CHECK(job.metrics().nodes.at(1).total().rows_in == 10000);
}

}  // namespace
}  // namespace weir
