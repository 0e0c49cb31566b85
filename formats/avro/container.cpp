#include "formats/avro/container.hpp"

#include <map>

#include <snappy.h>
#define ZLIB_CONST
#include <zlib.h>

#include "core/bytes.hpp"
#include "core/errors.hpp"
#include "formats/avro/datum_reader.hpp"

namespace weir::avro {
namespace {

constexpr size_t largest_block = size_t{64} << 20U;

Error damaged_block() {
  return input_error("a block of the Avro file is damaged, or larger than the limit of {} MB",
                     largest_block >> 20U);
}

std::string_view as_it_is(std::string_view block, std::string& /*room*/) { return block; }

std::string_view inflated(std::string_view block, std::string& room) {
  z_stream stream{.next_in = reinterpret_cast<const Bytef*>(block.data()),
                  .avail_in = static_cast<uInt>(block.size())};
  int status = inflateInit2(&stream, -MAX_WBITS);
  while (status == Z_OK && stream.total_out < largest_block) {
    if (stream.total_out == room.size())
      room.resize(std::min(2 * (room.size() + block.size()), largest_block));
    stream.next_out = reinterpret_cast<Bytef*>(room.data() + stream.total_out);
    stream.avail_out = static_cast<uInt>(room.size() - stream.total_out);
    status = inflate(&stream, Z_NO_FLUSH);
  }
  inflateEnd(&stream);
  if (status != Z_STREAM_END) throw damaged_block();
  return {room.data(), stream.total_out};
}

/// The block ends with the big-endian CRC-32 of what it holds.
std::string_view unsnapped(std::string_view block, std::string& room) {
  if (block.size() < sizeof(uint32_t)) throw damaged_block();
  const size_t packed = block.size() - sizeof(uint32_t);
  size_t size = 0;
  if (!snappy::GetUncompressedLength(block.data(), packed, &size) || size > largest_block ||
      !snappy::Uncompress(block.data(), packed, &room) ||
      crc32_z(0, reinterpret_cast<const Bytef*>(room.data()), size) !=
          __builtin_bswap32(load<uint32_t>(block.data() + packed))) {
    throw damaged_block();
  }
  return room;
}

using Codec = std::string_view (*)(std::string_view block, std::string& room);

Codec codec_named(std::string_view name) {
  if (name.empty() || name == "null") return as_it_is;
  if (name == "deflate") return inflated;
  if (name == "snappy") return unsnapped;
  throw unknown_codec(name);
}

struct Header {
  NodePtr schema;
  Codec codec;
  /// Follows every block.
  std::string sync;
  size_t size;

  static Header parse(std::string_view head) {
    if (!head.starts_with(magic)) throw input_error("this is not an Avro container file");
    Input in{head.substr(magic.size())};
    std::map<std::string_view, std::string_view> metadata;
    while (size_t entries = in.block_size()) {
      for (; entries > 0; --entries) {
        const std::string_view key = in.bytes();
        metadata[key] = in.bytes();
      }
    }
    return {parse_schema(metadata["avro.schema"]), codec_named(metadata["avro.codec"]),
            std::string{in.take(sync_size)}, head.size() - in.rest().size()};
  }
};

class ContainerDecoder final : public FileDecoder {
public:
  ContainerDecoder(Header header, const Schema& columns, const ScanRequest& request)
      : header_{std::move(header)}, row_{Type::row(columns)}, reader_{header_.schema, columns, request} {}

  size_t preamble_size() const override { return header_.size; }
  bool cuts_at_any_line() const override { return false; }

  size_t whole_records(std::string_view bytes) const override {
    const size_t last_sync = bytes.rfind(header_.sync);
    return last_sync == std::string_view::npos ? 0 : last_sync + sync_size;
  }

  Batch decode(std::string_view stretch, const DecodeInput& input) const override {
    ColumnBuilder rows{row_};
    std::string room;
    try {
      for (Input blocks{stretch}; !blocks.rest().empty();) read_block(blocks, room, rows);
    } catch (Error& error) {
      throw std::move(error).within(input.place_of(0));
    }
    return batch_of(std::move(rows));
  }

private:
  void read_block(Input& blocks, std::string& room, ColumnBuilder& rows) const {
    const auto count = static_cast<size_t>(blocks.number());
    Input records{header_.codec(blocks.bytes(), room)};
    if (blocks.take(sync_size) != header_.sync || count > records.rest().size()) throw damaged_block();
    const RowIndex first = rows.size();
    rows.resize(first + static_cast<RowIndex>(count));
    for (RowIndex row = first; row < rows.size(); ++row) reader_.read(records, rows, row);
    if (!records.rest().empty()) throw damaged_block();
  }

  Header header_;
  Type row_;
  DatumReader reader_;
};

}  // namespace

Error unknown_codec(std::string_view name) {
  return input_error("the Avro codec {} is not supported", quoted_excerpt(name))
      .hint("`snappy`, `deflate` and `null` are");
}

std::shared_ptr<const FileDecoder> open_container(std::string_view head, const Schema& columns,
                                                  const ScanRequest& request) {
  return std::make_shared<ContainerDecoder>(Header::parse(head), columns, request);
}

}  // namespace weir::avro
