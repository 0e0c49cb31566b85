#include "sinks/kafka/epoch.hpp"

#include "core/take.hpp"
#include "sinks/kafka/stored_bytes.hpp"

namespace weir::kafka {
namespace {

/// Comes before the name of a spilled epoch, where an epoch itself starts with its writer.
constexpr int64_t spilled_mark = -1;

Epoch parse_epoch(std::string_view bytes) {
  return {.writer = take_number<int64_t>(bytes), .number = take_number<int64_t>(bytes), .records = bytes};
}

}  // namespace

void append_record(std::string& records, const OutgoingRecord& record) {
  append_text(records, record.topic);
  append_text(records, record.key);
  append_text(records, record.value);
  records += bytes_of(record.timestamp);
  records += bytes_of(static_cast<StoredSize>(record.headers.size()));
  for (const auto& [name, value] : record.headers) {
    append_text(records, name);
    append_text(records, value);
  }
}

std::string Epoch::serialize() const {
  return std::string{bytes_of(writer)}.append(bytes_of(number)).append(records);
}

void for_each_record(std::string_view records, const std::function<void(const OutgoingRecord&)>& take) {
  OutgoingRecord record;
  for (std::string_view rest = records; !rest.empty();) {
    record.topic = take_text(rest).value();
    record.key = take_text(rest);
    record.value = take_text(rest);
    record.timestamp = take_number<Millis>(rest);
    record.headers.resize(take_number<StoredSize>(rest));
    for (auto& header : record.headers) header = {take_text(rest).value(), take_text(rest).value()};
    take(record);
  }
}

std::string describe_epochs(std::span<const std::string> spilled, std::string_view last) {
  std::string description;
  for (const std::string& name : spilled) append_text(description.append(bytes_of(spilled_mark)), name);
  return description.append(last);
}

void for_each_epoch(std::string_view description, const SinkCheckpoints& checkpoints,
                    const std::function<void(const Epoch&)>& take) {
  while (take_prefix(description, bytes_of(spilled_mark)))
    take(parse_epoch(checkpoints.read_spilled(take_text(description).value())));
  if (!description.empty()) take(parse_epoch(description));
}

}  // namespace weir::kafka
