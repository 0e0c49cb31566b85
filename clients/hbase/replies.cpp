#include "clients/hbase/replies.hpp"

#include <algorithm>
#include <array>

#include <google/protobuf/io/coded_stream.h>
#include <messages.pb.h>

#include "core/errors.hpp"
#include "core/take.hpp"

namespace weir::hbase {
namespace {

/// The exception of an action does not say whether it is final, so these are known by name.
constexpr auto final_exceptions = std::to_array<std::string_view>(
    {"AccessDeniedException", "ConstraintException", "DoNotRetryIOException", "FailedSanityCheckException",
     "IllegalArgumentException", "NoSuchColumnFamilyException", "RowTooBigException",
     "SpaceLimitingException"});

/// Final for one scanner, but not for the next.
constexpr auto scanner_exceptions =
    std::to_array<std::string_view>({"LeaseException", "ScannerResetException", "UnknownScannerException"});

void parse_into(google::protobuf::MessageLite& message, std::string_view bytes) {
  if (bytes.size() > INT32_MAX || !message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())))
    throw garbled();
}

template <class Message>
Message parsed(std::string_view bytes) {
  Message message;
  parse_into(message, bytes);
  return message;
}

/// A message that is kept outside a call has a mark in front.
template <class Message>
Message parsed_stored(std::string_view bytes) {
  if (!take_prefix(bytes, "PBUF")) throw garbled();
  return parsed<Message>(bytes);
}

std::string_view take_delimited(std::string_view& bytes) {
  constexpr size_t longest_varint = 10;
  google::protobuf::io::CodedInputStream in{reinterpret_cast<const uint8_t*>(bytes.data()),
                                            static_cast<int>(std::min(bytes.size(), longest_varint))};
  uint64_t size = 0;
  if (!in.ReadVarint64(&size)) throw garbled();
  take_bytes(bytes, in.CurrentPosition());
  return take_bytes(bytes, size);
}

Error error_of(const wire::Exception& exception) {
  constexpr size_t longest_message = 300;
  const std::string_view java_class = exception.java_class();
  const std::string_view name = java_class.substr(java_class.rfind('.') + 1, longest_message);
  std::string_view message = exception.trace();
  while (!java_class.empty() && take_prefix(message, java_class)) take_prefix(message, ": ");
  message = message.substr(0, std::min(message.find('\n'), longest_message));

  const bool is_final = std::ranges::count(final_exceptions, name) > 0 ||
                        (exception.is_final() && std::ranges::count(scanner_exceptions, name) == 0);
  return Error{printable(fmt::format("{}{}{}", name, message.empty() ? "" : ": ", message)),
               is_final ? Error::Cause::input : Error::Cause::environment};
}

void note_failure(Outcomes& outcomes, const wire::Exception& exception) {
  outcomes.setback = error_of(exception);
  if (outcomes.setback->cause() == Error::Cause::input) throw Error{*outcomes.setback};
}

/// Nothing if the row is about no region, or about one that is over.
std::optional<Region> region_of(std::string_view row) {
  constexpr uint32_t disabled = 1;
  std::optional<Region> region;
  std::optional<HostPort> server;
  while (!row.empty()) {
    const Cell cell = take_cell(row);
    if (cell.qualifier == "server") {
      server = HostPort::parse(cell.value);
    } else if (cell.qualifier == "regioninfo") {
      const auto info = parsed_stored<wire::RegionInfo>(cell.value);
      if (!info.is_offline() && !info.is_split())
        region = {std::string{cell.key}, {info.start(), info.stop()}};
    } else if (cell.family == "table" && parsed<wire::TableState>(cell.value).state() == disabled) {
      throw input_error("it is disabled");
    }
  }
  if (region) region->server = std::move(server);
  return region;
}

}  // namespace

std::optional<uint32_t> call_of(std::string_view frame) {
  const auto header = parsed<wire::ReplyHeader>(take_delimited(frame));
  if (!header.has_call() || header.call() > INT32_MAX) return std::nullopt;
  return header.call();
}

Reply decode_reply(std::string_view frame) {
  const auto header = parsed<wire::ReplyHeader>(take_delimited(frame));
  if (header.has_exception()) throw error_of(header.exception());
  const std::string_view message = take_delimited(frame);
  return {message, frame};
}

ScanPage decode_scan(const Reply& reply) {
  const auto page = parsed<wire::ScanReply>(reply.message);
  const bool is_last = !page.scan_goes_on() || !page.region_goes_on();
  // A page without rows leaves a partial row as it was.
  const bool is_partial = page.row_is_partial().empty() || *page.row_is_partial().rbegin();
  return {.scanner = page.scanner(), .ends_within_row = is_partial && !is_last, .is_last = is_last};
}

Outcomes decode_multi(const Reply& reply) {
  google::protobuf::Arena arena;
  auto& message = *google::protobuf::Arena::CreateMessage<wire::MultiReply>(&arena);
  parse_into(message, reply.message);
  Outcomes outcomes;
  std::string_view cells = reply.cells;
  for (const wire::MultiReply::Part& part : message.parts()) {
    if (part.has_exception()) note_failure(outcomes, part.exception());
    for (const wire::MultiReply::Outcome& outcome : part.outcomes()) {
      if (outcome.has_exception()) {
        note_failure(outcomes, outcome.exception());
      } else {
        outcomes.done.push_back({outcome.number(), take_cells(cells, outcome.row().cell_count())});
      }
    }
  }
  return outcomes;
}

HostPort decode_meta_server(std::string_view node) {
  // The name of the process that wrote the node may come first.
  if (take_prefix(node, "\xFF")) take_sized(node, sizeof(int32_t));
  const auto location = parsed_stored<wire::MetaLocation>(node);
  if (location.server().host().empty() || location.server().port() > UINT16_MAX) throw garbled();
  return {location.server().host(), static_cast<int>(location.server().port())};
}

std::vector<Region> decode_regions(std::string_view cells) {
  std::vector<Region> regions;
  for (const std::string_view row : rows_of(cells)) {
    if (auto region = region_of(row)) regions.push_back(std::move(*region));
  }
  std::ranges::stable_sort(regions, {},
                           [](const Region& region) -> const std::string& { return region.keys.start; });
  return regions;
}

}  // namespace weir::hbase
