#include "sinks/kafka/epoch.hpp"

#include "core/bytes.hpp"
#include "core/errors.hpp"

namespace weir::kafka {
namespace {

using Size = int32_t;
constexpr Size null_size = -1;

void append_text(std::string& out, std::optional<std::string_view> text) {
  out += bytes_of(text ? static_cast<Size>(text->size()) : null_size);
  if (text) out += *text;
}

std::string_view take_bytes(std::string_view& in, size_t size) {
  if (size > in.size()) throw input_error("the Kafka records in the checkpoint are cut short");
  const std::string_view bytes = in.substr(0, size);
  in.remove_prefix(size);
  return bytes;
}

template <class T>
T take_number(std::string_view& in) {
  return load<T>(take_bytes(in, sizeof(T)).data());
}

std::optional<std::string_view> take_text(std::string_view& in) {
  const auto size = take_number<Size>(in);
  if (size == null_size) return std::nullopt;
  return take_bytes(in, size);
}

}  // namespace

void append_record(std::string& records, const OutgoingRecord& record) {
  append_text(records, record.topic);
  append_text(records, record.key);
  append_text(records, record.value);
  records += bytes_of(record.timestamp);
  records += bytes_of(static_cast<Size>(record.headers.size()));
  for (const auto& [name, value] : record.headers) {
    append_text(records, name);
    append_text(records, value);
  }
}

Epoch Epoch::parse(std::string_view bytes) {
  return {.writer = take_number<int64_t>(bytes), .number = take_number<int64_t>(bytes), .records = bytes};
}

std::string Epoch::serialize() const {
  return std::string{bytes_of(writer)}.append(bytes_of(number)).append(records);
}

void Epoch::for_each_record(const std::function<void(const OutgoingRecord&)>& take) const {
  OutgoingRecord record;
  for (std::string_view rest = records; !rest.empty();) {
    record.topic = take_text(rest).value();
    record.key = take_text(rest);
    record.value = take_text(rest);
    record.timestamp = take_number<Millis>(rest);
    record.headers.resize(take_number<Size>(rest));
    for (auto& header : record.headers) header = {take_text(rest).value(), take_text(rest).value()};
    take(record);
  }
}

}  // namespace weir::kafka
