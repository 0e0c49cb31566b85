#include <utility>

#include <snappy.h>
#define ZLIB_CONST
#include <zlib.h>

#include "core/bytes.hpp"
#include "core/random_tag.hpp"
#include "formats/avro/container.hpp"
#include "formats/avro/datum_writer.hpp"

namespace weir::avro {
namespace {

void append_number(std::string& out, uint64_t count) {
  for (count *= 2; count >= 0x80U; count >>= 7U) out += static_cast<char>(count | 0x80U);
  out += static_cast<char>(count);
}

void append_bytes(std::string& out, std::string_view bytes) {
  append_number(out, bytes.size());
  out += bytes;
}

std::string snapped(const std::string& block) {
  std::string packed;
  snappy::Compress(block.data(), block.size(), &packed);
  const auto sum =
      static_cast<uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(block.data()), block.size()));
  return packed.append(bytes_of(__builtin_bswap32(sum)));
}

/// Avro wants the bare stream, without the header and the checksum that zlib puts around it.
std::string deflated(const std::string& block) {
  constexpr size_t header_size = 2;
  constexpr size_t checksum_size = 4;
  uLongf size = compressBound(block.size());
  std::string packed(size, '\0');
  if (compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(block.data()),
               block.size()) != Z_OK) {
    throw std::bad_alloc{};
  }
  return packed.substr(header_size, size - header_size - checksum_size);
}

/// What the writers of one sink share.
struct Writing {
  HeaderEntries header;
  std::string codec;
  DatumWriter records;
};

class ContainerWriter final : public BulkWriter {
public:
  explicit ContainerWriter(std::shared_ptr<const Writing> writing) : writing_{std::move(writing)} {
    while (sync_.size() < sync_size) sync_ += random_tag();
    sync_.resize(sync_size);
  }

  void write(const Batch& inserts, std::string& out) override {
    constexpr size_t block_size = size_t{64} << 10U;
    EncodedRows rows;
    writing_->records.write(inserts, "", rows);
    for (size_t row = 0; row < rows.ends.size(); ++row) {
      block_ += rows.message(row).value_or("");
      ++count_;
      if (block_.size() >= block_size) end_block(out);
    }
  }

  void finish(std::string& out) override { end_block(out); }
  size_t held_bytes() const override { return block_.size(); }

private:
  void add_header(std::string& out) const {
    out += magic;
    append_number(out, writing_->header.size());
    for (const auto& [key, value] : writing_->header) {
      append_bytes(out, key);
      append_bytes(out, value);
    }
    append_number(out, 0);
    out += sync_;
  }

  void end_block(std::string& out) {
    if (!std::exchange(has_header_, true)) add_header(out);
    if (count_ == 0) return;
    const std::string& codec = writing_->codec;
    append_number(out, std::exchange(count_, 0));
    append_bytes(out, codec == "snappy" ? snapped(block_) : codec == "deflate" ? deflated(block_) : block_);
    out += sync_;
    block_.clear();
  }

  std::shared_ptr<const Writing> writing_;
  std::string sync_;
  bool has_header_ = false;
  std::string block_;
  size_t count_ = 0;
};

}  // namespace

BulkWriterFactory container_writing(const std::string& schema, std::string codec, const Schema& columns,
                                    HeaderEntries entries) {
  entries.insert(entries.end(), {{"avro.schema", schema}, {"avro.codec", codec}});
  const auto writing = std::make_shared<const Writing>(
      Writing{std::move(entries), std::move(codec), {parse_schema(schema), columns}});
  return [writing] { return std::make_unique<ContainerWriter>(writing); };
}

}  // namespace weir::avro
