#include "tests/support/sql.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

#include "core/sql_text.hpp"
#include "weir/print.hpp"

namespace weir::test {
namespace {

class Collector final : public SessionListener {
public:
  SqlResult result;
  std::function<void()> on_change = [] {};

  void on_result(const ResultHeader& header) override {
    zone_ = header.zone;
    ++result.count;
    result.changes.clear();
    result.header = "op";
    for (const Field& column : header.columns) result.header += ',' + csv_cell(column.name);
  }

  void on_changes(const Batch& batch) override {
    for (const RowIndex row : batch.rows()) result.changes.push_back(change_line(batch, row, zone_));
    on_change();
  }

  void on_notice(const std::string& text) override {
    result.notices.push_back(text);
    on_change();
  }

private:
  TimeZone zone_;
};

}  // namespace

std::string csv_cell(const std::optional<std::string>& value) {
  if (!value) return "";
  return value->empty() || value->find_first_of(",\"\r\n") != std::string::npos ? enclose(*value, '"')
                                                                                : *value;
}

std::string change_line(const Batch& batch, RowIndex row, const TimeZone& zone) {
  std::string line{symbol_of(batch.kind(row))};
  for (const Column& column : batch.columns())
    line += ',' + csv_cell(column.is_null(row) ? std::nullopt : std::optional{value_text(column, row, zone)});
  return line;
}

Lines SqlResult::table() const {
  std::multiset<std::string> rows;
  for (const std::string& change : changes) {
    const std::string row = change.substr(std::string_view{"+I,"}.size());
    if (change.starts_with('+')) {
      rows.insert(row);
    } else if (!rows.extract(row)) {
      throw std::runtime_error{"retracts a row that is not there: " + change};
    }
  }
  return {rows.begin(), rows.end()};
}

bool SqlResult::was_told(std::string_view part_of_notice) const {
  return std::ranges::any_of(
      notices, [&](const std::string& text) { return text.find(part_of_notice) != std::string::npos; });
}

SqlResult run_sql(std::string script, const SqlSettings& settings,
                  const std::function<bool(const SqlResult&)>& on_change,
                  const std::function<void(Session&)>& set_up) {
  Collector collector;
  Session session;
  session.configure("table.local-time-zone", "UTC", collector);
  for (const auto& [key, value] : settings) session.configure(key, value, collector);
  if (set_up) set_up(session);
  collector.on_change = [&] {
    if (on_change && on_change(collector.result)) session.stop();
  };
  session.run({"script.sql", std::move(script)}, collector);
  return collector.result;
}

std::string sql_error(std::string script, const SqlSettings& settings) {
  try {
    run_sql(std::move(script), settings);
    return "";
  } catch (const Error& error) {
    return error.what() + ('\n' + error.hint());
  }
}

}  // namespace weir::test
