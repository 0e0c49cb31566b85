#include "tests/sql/random/ways.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

#include <fmt/core.h>

#include "core/wording.hpp"
#include "tests/sql/case_file.hpp"
#include "tests/sql/interruption.hpp"

namespace weir::test {
namespace {

Lines first_cells(std::string_view row, size_t count) {
  Lines cells = split_unquoted(row, ',');
  cells.resize(std::min(count, cells.size()));
  return cells;
}

/// The rows of a keyed table, by their keys.
using Store = std::map<Lines, std::string>;

class UpsertWriter final : public SinkWriter {
public:
  UpsertWriter(Store& store, size_t key_width) : store_{&store}, key_width_{key_width} {}

  void write(const Batch& batch) override {
    for (const RowIndex row : batch.rows()) {
      const std::string change = change_line(batch, row, {});
      const std::string cells = change.substr(change.find(',') + 1);
      if (change.starts_with('+')) {
        (*store_)[first_cells(cells, key_width_)] = cells;
      } else {
        store_->erase(first_cells(cells, key_width_));
      }
    }
  }

private:
  Store* store_;
  size_t key_width_;
};

Connector upserts_into(Store& store) {
  const auto sink = [&store](const TableSpec& table) {
    const auto make_writer = [&store, width = table.primary_key.size()](const TaskContext&) {
      return std::make_unique<UpsertWriter>(store, width);
    };
    return TableSink{
        .accepts = ChangeSet::upserts(), .parallelism = 1, .write = [make_writer](const WriteRequest&) {
          return Sink{.make_writer = make_writer, .blocks = false};
        }};
  };
  return {.name = "upserts", .sink = sink};
}

std::runtime_error difference(std::string_view kind, const Lines& actual, const Lines& expected) {
  return std::runtime_error{
      fmt::format("{}:\n{}\nbut expected:\n{}", kind, joined(actual, "\n"), joined(expected, "\n"))};
}

}  // namespace

Way Way::random(Choices& choices) {
  Way way;
  way.settings["weir.batch.max-rows"] = choices.word({"4096", "1", "2", "5", "4096"});
  way.settings["parallelism.default"] = choices.word({"1", "2", "3"});
  if (choices.one_in(3)) way.settings["table.exec.mini-batch.size"] = choices.word({"1000", "2", "5"});
  if (choices.one_in(5)) way.settings["table.exec.state.ttl"] = "1 h";
  // Then arithmetic can fail, and is moved with more care.
  if (choices.one_in(3)) way.settings["weir.overflow"] = "error";
  if (choices.one_in(4)) {
    way.stop_at_eighths = choices.below(9);
    way.resumed_parallelism = choices.word({"1", "2", "3"});
  } else if (choices.one_in(3)) {
    way.key_width = 1 + choices.below(3);
  }
  return way;
}

std::string Way::describe() const {
  std::string words =
      joined(settings, " ", [](const auto& setting) { return setting.first + '=' + setting.second; });
  if (stop_at_eighths)
    words +=
        fmt::format(", stopped at {}/8 and resumed at parallelism {}", *stop_at_eighths, resumed_parallelism);
  if (key_width > 0) words += fmt::format(", into a sink with a key of {} columns", key_width);
  return words;
}

ReadyScript::ReadyScript(RandomScript::Form form)
    : form_{std::move(form)}, script_{CaseFile{form_.as_case()}.set_up(folder_)} {}

SqlResult ReadyScript::run(const Way& way) const {
  if (!way.stop_at_eighths) return run_sql(script_, way.settings);

  const TemporaryFolder checkpoints{"/dev/shm"};
  SqlSettings settings = way.settings;
  settings["execution.checkpointing.dir"] = checkpoints.path();
  SqlResult result = run_in_rows(script_, settings, folder_.path(),
                                 [&](RowIndex rows) { return rows * *way.stop_at_eighths / 8; });
  settings["parallelism.default"] = way.resumed_parallelism;
  SqlResult rest = run_in_rows(script_, settings, folder_.path());
  if (!rest.was_told("resuming")) return rest;
  result.changes.insert(result.changes.end(), rest.changes.begin(), rest.changes.end());
  return result;
}

void ReadyScript::check(const Way& way, const SqlResult& expected) const {
  if (way.key_width > 0) {
    check_upserts(way, expected);
  } else if (const Lines actual = run(way).table(); actual != expected.table()) {
    throw difference("tables differ", actual, expected.table());
  }
}

/// Where several rows have one key, the sink may be left with any of them. It drops those with a NULL key.
void ReadyScript::check_upserts(const Way& way, const SqlResult& expected) const {
  const Lines key = first_cells(expected.header.substr(expected.header.find(',') + 1), way.key_width);
  std::string script = script_;
  script.insert(
      script.rfind(form_.select),
      fmt::format("CREATE TABLE result (PRIMARY KEY ({}) NOT ENFORCED) WITH ('connector' = 'upserts') AS ",
                  joined(key, ", ")));
  SqlSettings settings = way.settings;
  settings["table.exec.sink.not-null-enforcer"] = "drop";
  Store store;
  run_sql(script, settings, {}, [&](Session& session) { session.add_connector(upserts_into(store)); });

  const Lines table = expected.table();
  std::set<Lines> keys;
  for (const std::string& row : table) {
    if (const Lines cells = first_cells(row, key.size()); std::ranges::count(cells, "") == 0)
      keys.insert(cells);
  }
  Lines actual;
  for (const auto& [_, row] : store) actual.push_back(row);
  const auto is_expected = [&](const std::string& row) { return std::ranges::binary_search(table, row); };
  if (actual.size() != keys.size() || !std::ranges::all_of(actual, is_expected))
    throw difference("upserts differ", actual, table);
}

}  // namespace weir::test
