#include "actors/nodes/protocol.hpp"

#include <algorithm>

#include "actors/wire/codec.hpp"

/// It holds an open file, so `StartFrom` goes in its place.
template <>
struct weir::wire::Codec<weir::actors::Start> {
  static void write(Writer& /*out*/, const actors::Start& /*start*/) { throw nodes::unexpected_message(); }
  static actors::Start read(Reader& /*in*/) { throw nodes::unexpected_message(); }
};

namespace weir::nodes {
namespace {

/// The cost of a batch is about its size, which spares the encoder growing its buffer.
constexpr size_t largest_guess = size_t{4} << 20U;

}  // namespace

std::string encode(const Message& message) {
  const auto* down = std::get_if<actors::Down>(std::get_if<actors::Envelope>(&message));
  const auto* changes = down != nullptr ? std::get_if<actors::Changes>(&down->element) : nullptr;
  return wire::encode(message, changes != nullptr ? std::min(changes->cost, largest_guess) : 0);
}

Message decode(std::string_view bytes) { return wire::decode<Message>(bytes); }

Error unexpected_message() { return wire::malformed("it is out of place"); }

Message receive_message(network::Connection& connection) {
  constexpr Millis hour = 3'600'000;
  std::optional<std::string> bytes;
  while (!bytes) bytes = connection.receive_within(hour);
  Message message = decode(*bytes);
  if (auto* refusal = std::get_if<Refusal>(&message)) throw std::move(refusal->error);
  return message;
}

}  // namespace weir::nodes
