// Runs a script through the library, for catalogue.py: bench_catalogue VIA SCRIPT.
#include <cstdio>
#include <fstream>
#include <iterator>
#include <map>

#include <fmt/core.h>

#include "weir/result_printer.hpp"
#include "weir/weir.hpp"

namespace {

struct Bid {
  int64_t auction = 0;
  int64_t price = 0;
  std::string url;
};

void print(weir::Session& session, std::string sql, weir::ResultStyle style) {
  const auto write = [](std::string_view text) { fmt::print("{}", text); };
  session.run({"script", std::move(sql)}, *weir::make_result_printer(style, {write, write}));
}

void run(const std::string& via, std::string sql) {
  using enum weir::ResultStyle;
  weir::Session session;
  size_t seen = 0;
  if (via == "callback") {
    const auto count = [&](const weir::Change<Bid>& change) { seen += change.row.url.size(); };
    weir::subscribe<Bid>(session, std::move(sql), count).wait();
  } else if (via == "iterator") {
    for (const auto& change : weir::ChangeStream<Bid>{session, std::move(sql)}) seen += change.row.url.size();
  } else if (via == "map") {
    const weir::LiveMap<int64_t, int64_t> highest{session, std::move(sql)};
    highest.job().wait();
    seen = highest.snapshot().size();
  } else {
    const std::map<std::string, weir::ResultStyle> styles{
        {"csv", csv}, {"json", json}, {"table", table}, {"tableau", tableau}};
    return print(session, std::move(sql), styles.at(via));
  }
  fmt::print("{}\n", seen);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument{"usage: bench_catalogue VIA SCRIPT"};
  std::ifstream script{argv[2]};
  run(argv[1], {std::istreambuf_iterator<char>{script}, {}});
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
