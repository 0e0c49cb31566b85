#include "sql/nodes/requests.hpp"

#include <bit>

#include "actors/wire/codec.hpp"

/// It is a set of bits, of which any are valid.
template <>
struct weir::wire::Codec<weir::ChangeSet> {
  static void write(Writer& out, ChangeSet changes) { out.put(changes); }
  static ChangeSet read(Reader& in) { return std::bit_cast<ChangeSet>(in.take<unsigned>()); }
};

namespace weir::session {

std::string encode(const StatementRecipe& recipe) { return wire::encode(recipe); }

std::string encode(const Request& request) { return wire::encode(request); }

std::string encode(const Reply& reply) { return wire::encode(reply); }

StatementRecipe decode_recipe(std::string_view bytes) { return wire::decode<StatementRecipe>(bytes); }

Request decode_request(std::string_view bytes) { return wire::decode<Request>(bytes); }

Reply decode_reply(std::string_view bytes) { return wire::decode<Reply>(bytes); }

}  // namespace weir::session
