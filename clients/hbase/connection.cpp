#include "clients/hbase/connection.hpp"

#include "clients/hadoop_user.hpp"
#include "core/big_endian.hpp"
#include "core/errors.hpp"

namespace weir::hbase {
namespace {

constexpr int64_t max_frame_size = 1 << 30;

}  // namespace

void Connection::communicate(const auto& steps) {
  try {
    if (!failure_) return steps();
  } catch (Error& error) {
    socket_.reset();
    failure_ = std::move(error).within("the region server at " + printable(server_.to_string()));
  }
  throw Error{*failure_};
}

uint32_t Connection::send(const Request& request) {
  // Servers take the number for a signed one.
  const uint32_t call = next_call_++ & uint32_t{INT32_MAX};
  communicate([&] {
    if (!socket_) socket_.emplace(server_, timeout_).write(greeting(hadoop_user()));
    socket_->write(framed(request, call, timeout_));
  });
  open_calls_[call].reset();
  return call;
}

Reply Connection::receive(uint32_t call) {
  while (!open_calls_.at(call)) communicate([this] { read_frame(); });
  received_ = std::move(*open_calls_.extract(call).mapped());
  return decode_reply(received_);
}

void Connection::read_frame() {
  const int64_t size = big_endian::read(socket_->read(sizeof(int32_t)));
  if (size < 0) throw garbled();
  if (size > max_frame_size) throw environment_error("its answer is larger than 1 GiB");
  std::string frame = socket_->read(size);
  const std::optional<uint32_t> call = call_of(frame);
  const auto open = call ? open_calls_.find(*call) : open_calls_.end();
  if (open == open_calls_.end() || open->second) {
    // A server that refuses the connection says why in the form of an exception.
    decode_reply(frame);
    throw garbled();
  }
  open->second = std::move(frame);
}

}  // namespace weir::hbase
