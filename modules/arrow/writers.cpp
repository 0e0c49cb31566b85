#include <arrow/adapters/orc/adapter.h>
#include <arrow/io/interfaces.h>
#include <arrow/util/byte_size.h>
#include <parquet/arrow/schema.h>
#include <parquet/arrow/writer.h>

#include "modules/arrow/files.hpp"

namespace weir::columnar {
namespace {

class Output final : public arrow::io::OutputStream {
public:
  explicit Output(ByteSink sink) : sink_{sink} {}

  using arrow::io::OutputStream::Write;
  arrow::Status Write(const void* bytes, int64_t size) override {
    size_ += size;
    if (sink_.append(sink_.context, static_cast<const char*>(bytes), size)) return arrow::Status::OK();
    return arrow::Status::OutOfMemory("out of memory");
  }
  arrow::Result<int64_t> Tell() const override { return size_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }

private:
  ByteSink sink_;
  int64_t size_ = 0;
};

arrow::Compression::type compression_of(Codec codec) {
  switch (codec) {
    case Codec::snappy: return arrow::Compression::SNAPPY;
    case Codec::gzip: return arrow::Compression::GZIP;
    case Codec::zstd: return arrow::Compression::ZSTD;
    case Codec::lz4: return arrow::Compression::LZ4;
    case Codec::lz4_hadoop: return arrow::Compression::LZ4_HADOOP;
    case Codec::brotli: return arrow::Compression::BROTLI;
    default: return arrow::Compression::UNCOMPRESSED;
  }
}

/// Flink cannot read decimals from a dictionary, nor timestamps under all of its options.
void keep_plain_for_flink(const arrow::Schema& schema, parquet::WriterProperties::Builder& file) {
  std::shared_ptr<parquet::SchemaDescriptor> stored;
  check(parquet::arrow::ToParquetSchema(&schema, *file.build(), &stored));
  for (int index = 0; index < stored->num_columns(); ++index) {
    const parquet::ColumnDescriptor& column = *stored->Column(index);
    if (column.logical_type()->is_decimal() || column.logical_type()->is_timestamp())
      file.disable_dictionary(column.path());
  }
}

class ParquetWriter final : public Writer {
public:
  ParquetWriter(const WriteOptions& options, std::shared_ptr<arrow::Schema> schema, ByteSink sink)
      : schema_{std::move(schema)}, most_group_bytes_{options.group_bytes} {
    parquet::WriterProperties::Builder file;
    file.memory_pool(arrow::system_memory_pool())
        ->compression(compression_of(options.codec))
        ->data_pagesize(options.page_bytes)
        ->dictionary_pagesize_limit(options.dictionary_bytes)
        ->max_row_group_length(INT64_MAX)
        ->enable_page_checksum();
    if (!options.dictionaries) file.disable_dictionary();
    keep_plain_for_flink(*schema_, file);
    parquet::ArrowWriterProperties::Builder types;
    if (options.int96_timestamps) types.enable_deprecated_int96_timestamps();
    writer_ = checked(parquet::arrow::FileWriter::Open(
        *schema_, arrow::system_memory_pool(), std::make_shared<Output>(sink), file.build(), types.build()));
  }

  const std::shared_ptr<arrow::Schema>& schema() const override { return schema_; }

  void write(const arrow::RecordBatch& batch) override {
    if (group_bytes_ >= most_group_bytes_ || group_rows_ >= most_group_rows) {
      check(writer_->NewBufferedRowGroup());
      group_bytes_ = group_rows_ = 0;
    }
    check(writer_->WriteRecordBatch(batch));
    group_bytes_ += arrow::util::TotalBufferSize(batch);
    group_rows_ += batch.num_rows();
  }

  void finish() override { check(writer_->Close()); }

private:
  /// Readers share a file between their cores by its row groups.
  static constexpr int64_t most_group_rows = 1 << 19;

  std::shared_ptr<arrow::Schema> schema_;
  std::unique_ptr<parquet::arrow::FileWriter> writer_;
  int64_t most_group_bytes_;
  int64_t group_bytes_ = 0;
  int64_t group_rows_ = 0;
};

class OrcWriter final : public Writer {
public:
  OrcWriter(const WriteOptions& options, std::shared_ptr<arrow::Schema> schema, ByteSink sink)
      : schema_{std::move(schema)},
        output_{sink},
        writer_{checked(arrow::adapters::orc::ORCFileWriter::Open(
            &output_, {.stripe_size = options.group_bytes,
                       .compression = compression_of(options.codec),
                       .compression_block_size = options.page_bytes,
                       .row_index_stride = options.index_stride,
                       .dictionary_key_size_threshold = options.dictionary_threshold}))} {}

  const std::shared_ptr<arrow::Schema>& schema() const override { return schema_; }
  void write(const arrow::RecordBatch& batch) override { check(writer_->Write(batch)); }
  void finish() override { check(writer_->Close()); }

private:
  std::shared_ptr<arrow::Schema> schema_;
  Output output_;
  std::unique_ptr<arrow::adapters::orc::ORCFileWriter> writer_;
};

}  // namespace

std::unique_ptr<Writer> make_writer(const WriteOptions& options, std::shared_ptr<arrow::Schema> schema,
                                    ByteSink sink) {
  if (options.kind == FileKind::orc) return std::make_unique<OrcWriter>(options, std::move(schema), sink);
  return std::make_unique<ParquetWriter>(options, std::move(schema), sink);
}

}  // namespace weir::columnar
