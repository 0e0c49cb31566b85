#include "formats/avro/input.hpp"

#include "core/errors.hpp"

namespace weir::avro {

size_t Input::block_size() {
  const int64_t count = number();
  // A negative count is followed by the block's size in bytes.
  if (count < 0) number();
  const size_t size = count < 0 ? -static_cast<size_t>(count) : count;
  if (size > rest_.size()) fail("ends too soon");
  return size;
}

void Input::skip(const Node& node) {
  switch (node.kind) {
    case Kind::null: break;
    case Kind::boolean: take(1); break;
    case Kind::float32: take(sizeof(float)); break;
    case Kind::float64: take(sizeof(double)); break;
    case Kind::int32:
    case Kind::int64:
    case Kind::enumeration: number(); break;
    case Kind::bytes:
    case Kind::string:
    case Kind::fixed: bytes_of(node); break;
    case Kind::choice: skip(*node.members[index_below(node.members.size())].node); break;
    case Kind::record:
      for (const Member& field : node.members) skip(*field.node);
      break;
    case Kind::array:
    case Kind::map:
      while (size_t items = block_size()) {
        for (; items > 0; --items) {
          if (node.kind == Kind::map) bytes();
          skip(*node.members.front().node);
        }
      }
  }
}

void Input::fail(std::string_view complaint) {
  throw input_error("the Avro data {}", complaint)
      .hint("was it written with other columns, or in another format?");
}

}  // namespace weir::avro
