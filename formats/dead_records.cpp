#include "formats/dead_records.hpp"

#include "weir/dead_letter.hpp"

namespace weir {

std::function<void(size_t, const Error&)> DeadRecords::collector() {
  return [this](size_t record, const Error& error) { errors_.try_emplace(record, error.what()); };
}

Batch DeadRecords::settle(const Batch& rows, std::vector<RowIndex> records, RecordOrigins origin_of,
                          const TaskContext& context) const {
  for (const auto& [record, error] : errors_)
    context.keep_dropped({DropReason::unreadable, origin_of(record), error});
  if (!errors_.empty()) context.count_dropped(DropReason::unreadable, errors_.size());
  if (records.empty()) return rows;
  const Batch sound =
      rows.select(rows.rows().filter([&](RowIndex row) { return !errors_.contains(records[row]); }));
  return sound.with_origins([records = std::move(records), origin_of = std::move(origin_of)](RowIndex row) {
    return origin_of(records[row]);
  });
}

void reject_record(Error error, size_t origin, bool ignore_errors, const DecodeInput& input) {
  // A server that is down says nothing about the record.
  if (input.set_aside && error.cause() == Error::Cause::input) return input.set_aside(origin, error);
  if (!ignore_errors) throw std::move(error).within(input.place_of(origin));
  input.count_dropped(DropReason::unreadable, 1);
}

}  // namespace weir
