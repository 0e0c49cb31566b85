#include "clients/hbase/requests.hpp"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <messages.pb.h>

#include "core/big_endian.hpp"

namespace weir::hbase {
namespace {

constexpr uint64_t max_scan_reply_bytes = 2 << 20;

void append_delimited(std::string& out, const std::string& message) {
  google::protobuf::io::StringOutputStream stream{&out};
  google::protobuf::io::CodedOutputStream coded{&stream};
  coded.WriteVarint64(message.size());
  coded.WriteString(message);
}

void name_region(wire::RegionName& out, std::string_view name) {
  out.set_form(1);
  out.set_name(name.data(), name.size());
}

/// `read` is a get or a scan.
void choose_cells(auto& read, Families families) {
  if (families.empty())
    read.mutable_filter()->set_java_class("org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter");
  for (const Family& family : families) {
    wire::Family& out = *read.add_families();
    out.set_name(family.name);
    for (const std::string& qualifier : family.qualifiers) out.add_qualifiers(qualifier);
  }
}

/// Only a client that takes both gets an answer in time from a scan that finds little.
Request fetching(wire::ScanCall call, RowIndex max_rows) {
  call.set_max_rows(max_rows);
  call.set_takes_partial_rows(true);
  call.set_takes_heartbeats(true);
  return {"Scan", call.SerializeAsString()};
}

/// `describe` fills in the action of a number.
std::string multi_call(std::span<const RegionActions> parts, const auto& describe) {
  google::protobuf::Arena arena;
  auto& call = *google::protobuf::Arena::CreateMessage<wire::MultiCall>(&arena);
  for (const auto& [region, numbers] : parts) {
    wire::MultiCall::Part& part = *call.add_parts();
    name_region(*part.mutable_region(), region);
    for (const uint32_t number : numbers) {
      wire::MultiCall::Action& action = *part.add_actions();
      action.set_number(number);
      describe(action, number);
    }
  }
  return call.SerializeAsString();
}

void describe_mutation(wire::Mutation& out, const Mutation& mutation) {
  std::string_view rest = mutation.cells;
  out.set_kind(take_cell(rest).kind == Cell::Kind::put ? wire::Mutation::PUT : wire::Mutation::DELETE);
  uint32_t count = 1;
  for (; !rest.empty(); ++count) take_cells(rest, 1);
  out.set_cell_count(count);
  if (!mutation.time_to_live) return;
  wire::Mutation::Attribute& attribute = *out.add_attributes();
  attribute.set_name("_ttl");
  big_endian::append(*attribute.mutable_value(), *mutation.time_to_live, sizeof(Millis));
}

}  // namespace

std::string greeting(const std::string& user) {
  constexpr char version = 0;
  constexpr char simple_authentication = 80;
  wire::Greeting message;
  message.mutable_user()->set_name(user);
  message.set_service("ClientService");
  message.set_cell_codec("org.apache.hadoop.hbase.codec.KeyValueCodec");
  std::string bytes = std::string{"HBas"} + version + simple_authentication;
  big_endian::append(bytes, message.ByteSizeLong(), sizeof(int32_t));
  return bytes + message.SerializeAsString();
}

std::string framed(const Request& request, uint32_t call, Millis timeout) {
  wire::CallHeader header;
  header.set_call(call);
  header.set_method(request.method.data(), request.method.size());
  header.set_has_request(true);
  header.set_timeout_millis(static_cast<uint32_t>(timeout));
  if (!request.cells.empty()) header.mutable_cells()->set_size(static_cast<uint32_t>(request.cells.size()));
  std::string messages;
  append_delimited(messages, header.SerializeAsString());
  append_delimited(messages, request.message);
  std::string frame;
  big_endian::append(frame, messages.size() + request.cells.size(), sizeof(int32_t));
  frame.append(messages).append(request.cells);
  return frame;
}

Request open_scanner(const std::string& region, const KeyRange& keys, Families families, RowIndex max_rows) {
  wire::ScanCall call;
  name_region(*call.mutable_region(), region);
  wire::Scan& scan = *call.mutable_scan();
  scan.set_start(keys.start);
  scan.set_stop(keys.stop);
  scan.set_max_reply_bytes(max_scan_reply_bytes);
  choose_cells(scan, families);
  return fetching(std::move(call), max_rows);
}

Request advance_scanner(uint64_t scanner, RowIndex max_rows) {
  wire::ScanCall call;
  call.set_scanner(scanner);
  return fetching(std::move(call), max_rows);
}

Request close_scanner(uint64_t scanner) {
  wire::ScanCall call;
  call.set_scanner(scanner);
  call.set_close(true);
  return fetching(std::move(call), 0);
}

Request get_rows(std::span<const RegionActions> parts, std::span<const std::string_view> keys,
                 Families families) {
  return {"Multi", multi_call(parts, [&](wire::MultiCall::Action& action, uint32_t number) {
            action.mutable_get()->set_row(keys[number].data(), keys[number].size());
            choose_cells(*action.mutable_get(), families);
          })};
}

Request mutate_rows(std::span<const RegionActions> parts, std::span<const Mutation> mutations) {
  Request request{"Multi"};
  request.message = multi_call(parts, [&](wire::MultiCall::Action& action, uint32_t number) {
    describe_mutation(*action.mutable_mutation(), mutations[number]);
    request.cells += mutations[number].cells;
  });
  return request;
}

}  // namespace weir::hbase
