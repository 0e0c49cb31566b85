#include "formats/arrow/reader.hpp"
#include "formats/arrow/writer.hpp"
#include "formats/built_in.hpp"

namespace weir::columnar {
namespace {

void declare_idle(OptionTable& table, std::initializer_list<const char*> keys) {
  for (const char* key : keys) table.add_custom(key, "", [](std::string_view) {}).doc("Has no effect.");
}

struct ParquetOptions {
  bool utc = false;
  bool int64_timestamps = false;
  int timestamp_digits = 6;
  Codec codec = Codec::snappy;
  ByteSize block_size{128 << 20};
  ByteSize page_size{1 << 20};
  bool dictionaries = true;
  ByteSize dictionary_size{1 << 20};

  void declare(OptionTable& table) {
    table.add("utc-timezone", utc).doc("If not, timestamps are stored as instants of the machine's zone.");
    table.add("write.int64.timestamp", int64_timestamps).doc("If not, timestamps are written as INT96.");
    table.add("timestamp.time.unit", timestamp_digits, {{"millis", 3}, {"micros", 6}, {"nanos", 9}})
        .doc("Of timestamps that are written as INT64: `millis`, `micros` or `nanos`.");
    table
        .add("compression", codec,
             {{"snappy", Codec::snappy},
              {"gzip", Codec::gzip},
              {"zstd", Codec::zstd},
              {"lz4_raw", Codec::lz4},
              {"lz4", Codec::lz4_hadoop},
              {"brotli", Codec::brotli},
              {"uncompressed", Codec::none}})
        .doc("Or `gzip`, `zstd`, `lz4_raw`, `lz4`, `brotli`, `uncompressed`.");
    table.add("block.size", block_size).at_least(1).doc("End a row group at this size, before compression.");
    table.add("page.size", page_size).at_least(1).at_most(INT32_MAX).doc("End a page at this size.");
    table.add("enable.dictionary", dictionaries).doc("Whether to write repeated values once.");
    table.add("dictionary.page.size", dictionary_size)
        .at_least(1)
        .doc("Give up on a dictionary at this size.");
    declare_idle(table, {"batch-size", "writer.max-padding", "writer.version", "validation"});
  }

  TimeZone zone() const { return utc ? TimeZone{} : TimeZone::local(); }
};

struct OrcOptions {
  Codec codec = Codec::gzip;
  ByteSize chunk_size{256 << 10};
  ByteSize stripe_size{64 << 20};
  int64_t index_stride = 10'000;
  double dictionary_threshold = 0.8;

  void declare(OptionTable& table) {
    table
        .add("compress", codec,
             {{"zlib", Codec::gzip},
              {"snappy", Codec::snappy},
              {"zstd", Codec::zstd},
              {"lz4", Codec::lz4},
              {"none", Codec::none}})
        .doc("Or `snappy`, `zstd`, `lz4`, `none`.");
    table.add("compress.size", chunk_size)
        .at_least(1)
        .at_most(4 << 20)
        .doc("How much is compressed at a time.");
    table.add("stripe.size", stripe_size).at_least(1).doc("End a stripe at this size.");
    table.add("row.index.stride", index_stride).at_least(0).doc("Rows per entry of the index.");
    table.add("dictionary.key.threshold", dictionary_threshold)
        .doc("Write strings without a dictionary if a larger share of them is distinct.");
    declare_idle(table,
                 {"block.size", "block.padding", "create.index", "bloom.filter.columns", "bloom.filter.fpp"});
  }
};

BulkFormat::Reading read_parquet(const Schema& columns, const Options& given) {
  return arrow_reading(FileKind::parquet, columns, read_options<ParquetOptions>(given).zone());
}

BulkWriterFactory write_parquet(const Schema& columns, const Options& given) {
  const auto options = read_options<ParquetOptions>(given);
  return arrow_writing(columns,
                       {.kind = FileKind::parquet,
                        .codec = options.codec,
                        .group_bytes = options.block_size.bytes,
                        .page_bytes = options.page_size.bytes,
                        .int96_timestamps = !options.int64_timestamps,
                        .dictionaries = options.dictionaries,
                        .dictionary_bytes = options.dictionary_size.bytes},
                       {.format = "parquet",
                        .zone = options.zone(),
                        .timestamp_digits = options.int64_timestamps ? std::optional{options.timestamp_digits}
                                                                     : std::nullopt});
}

BulkFormat::Reading read_orc(const Schema& columns, const Options& given) {
  read_options<OrcOptions>(given);
  return arrow_reading(FileKind::orc, columns, {});
}

BulkWriterFactory write_orc(const Schema& columns, const Options& given) {
  // The library compresses whole blocks of its memory.
  constexpr int64_t block = 64 << 10;
  const auto options = read_options<OrcOptions>(given);
  return arrow_writing(columns,
                       {.kind = FileKind::orc,
                        .codec = options.codec,
                        .group_bytes = options.stripe_size.bytes,
                        .page_bytes = (options.chunk_size.bytes + block - 1) / block * block,
                        .index_stride = options.index_stride,
                        .dictionary_threshold = options.dictionary_threshold},
                       {.format = "orc", .holds_time = false});
}

}  // namespace
}  // namespace weir::columnar

namespace weir {

Format parquet_format() {
  return {.name = "parquet",
          .reference = options_reference<columnar::ParquetOptions>("parquet."),
          .bulk = std::make_shared<BulkFormat>(BulkFormat{columnar::read_parquet, columnar::write_parquet})};
}

Format orc_format() {
  return {.name = "orc",
          .reference = options_reference<columnar::OrcOptions>("orc."),
          .bulk = std::make_shared<BulkFormat>(BulkFormat{columnar::read_orc, columnar::write_orc})};
}

}  // namespace weir
