#include <arrow/adapters/orc/adapter.h>
#include <arrow/array/array_binary.h>
#include <arrow/io/interfaces.h>
#include <arrow/record_batch.h>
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

/// The bytes of a value of a string or of a number, a date or a time. Empty for other types.
std::string_view bytes_at(const arrow::Array& values, int64_t row) {
  if (arrow::is_binary_like(values.type_id()))
    return static_cast<const arrow::BinaryArray&>(values).GetView(row);
  if (!arrow::is_primitive(values.type_id()) || values.type_id() == arrow::Type::BOOL) return {};
  const int64_t width = values.type()->byte_width();
  return {values.data()->GetValues<char>(1, (values.offset() + row) * width), static_cast<size_t>(width)};
}

/// Whether nine in ten of the first values differ. False if there are too few to tell.
bool is_mostly_distinct(const arrow::Array& values) {
  constexpr int64_t least_sample = 2000;
  constexpr int64_t most_sample = 20'000;
  // So many places that few values share one.
  std::vector<bool> seen(size_t{1} << 20U);
  int64_t sample = 0;
  int64_t distinct = 0;
  for (int64_t row = 0; row < std::min(values.length(), most_sample); ++row) {
    if (values.IsNull(row)) continue;
    auto place = seen[std::hash<std::string_view>{}(bytes_at(values, row)) % seen.size()];
    ++sample;
    distinct += place ? 0 : 1;
    place = true;
  }
  return sample >= least_sample && 10 * distinct >= 9 * sample;
}

class ParquetWriter final : public Writer {
public:
  ParquetWriter(const WriteOptions& options, std::shared_ptr<arrow::Schema> schema, ByteSink sink)
      : options_{options}, schema_{std::move(schema)}, sink_{sink} {}

  const std::shared_ptr<arrow::Schema>& schema() const override { return schema_; }

  void write(const arrow::RecordBatch& batch) override {
    if (writer_ == nullptr) open(batch);
    if (group_bytes_ >= options_.group_bytes || group_rows_ >= most_group_rows) {
      check(writer_->NewBufferedRowGroup());
      group_bytes_ = group_rows_ = 0;
    }
    check(writer_->WriteRecordBatch(batch));
    group_bytes_ += arrow::util::TotalBufferSize(batch);
    group_rows_ += batch.num_rows();
  }

  void finish() override {
    if (writer_ == nullptr) open(*checked(arrow::RecordBatch::MakeEmpty(schema_)));
    check(writer_->Close());
  }

private:
  void open(const arrow::RecordBatch& first) {
    parquet::WriterProperties::Builder file;
    file.memory_pool(arrow::system_memory_pool())
        ->compression(compression_of(options_.codec))
        ->data_pagesize(options_.page_bytes)
        ->dictionary_pagesize_limit(options_.dictionary_bytes)
        ->max_row_group_length(INT64_MAX)
        ->enable_page_checksum();
    if (!options_.dictionaries) file.disable_dictionary();
    if (options_.integer_decimals) file.enable_store_decimal_as_integer();
    keep_plain_for_flink(*schema_, file);
    // In each group of rows, Arrow would fill a whole dictionary before it gave up on it.
    for (int column = 0; column < first.num_columns(); ++column) {
      if (is_mostly_distinct(*first.column(column))) file.disable_dictionary(first.column_name(column));
    }
    parquet::ArrowWriterProperties::Builder types;
    if (options_.int96_timestamps) types.enable_deprecated_int96_timestamps();
    writer_ = checked(parquet::arrow::FileWriter::Open(
        *schema_, arrow::system_memory_pool(), std::make_shared<Output>(sink_), file.build(), types.build()));
  }

  /// Readers share a file between their cores by its row groups.
  static constexpr int64_t most_group_rows = 1 << 19;

  WriteOptions options_;
  std::shared_ptr<arrow::Schema> schema_;
  ByteSink sink_;
  /// Null until the first rows come.
  std::unique_ptr<parquet::arrow::FileWriter> writer_;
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
