#include <algorithm>
#include <cstring>

#include <arrow/array/data.h>
#include <arrow/buffer.h>
#include <arrow/c/bridge.h>
#include <arrow/io/interfaces.h>
#include <arrow/record_batch.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/column_reader.h>

#include "modules/arrow/files.hpp"

namespace weir::columnar {
namespace {

class Input final : public arrow::io::RandomAccessFile {
public:
  explicit Input(ByteSource source) : source_{source} {}

  arrow::Result<int64_t> GetSize() override { return source_.size; }
  arrow::Result<int64_t> Tell() const override { return position_; }
  arrow::Status Seek(int64_t position) override {
    position_ = std::clamp<int64_t>(position, 0, source_.size);
    return arrow::Status::OK();
  }
  arrow::Result<int64_t> Read(int64_t size, void* to) override {
    size = std::min(size, source_.size - position_);
    read_bytes(source_, position_, size, to);
    position_ += size;
    return size;
  }
  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(int64_t size) override {
    std::shared_ptr<arrow::Buffer> buffer =
        checked(arrow::AllocateBuffer(std::min(size, source_.size - position_), arrow::system_memory_pool()));
    checked(Read(size, buffer->mutable_data()));
    return buffer;
  }
  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }

private:
  ByteSource source_;
  int64_t position_ = 0;
};

/// `group_bytes` is the size of the row group to be read. The columns of a small one are read whole, which
/// spares a copy.
std::unique_ptr<parquet::ParquetFileReader> open_reader(ByteSource source,
                                                        std::shared_ptr<parquet::FileMetaData> footer,
                                                        int64_t group_bytes = 0) {
  parquet::ReaderProperties properties{arrow::system_memory_pool()};
  if (group_bytes > 16 << 20) properties.enable_buffered_stream();
  properties.set_buffer_size(1 << 20);
  properties.set_page_checksum_verification(true);
  return parquet::ParquetFileReader::Open(std::make_shared<Input>(source), properties, std::move(footer));
}

/// Whether it pays to get a column of strings as its dictionary and indexes: Arrow copies the dictionary for
/// each batch, and would make one for pages that have none.
bool has_small_dictionary(const parquet::ColumnChunkMetaData& chunk) {
  constexpr int64_t most_bytes = 32 << 10;
  const auto lacks_dictionary = [](parquet::Encoding::type encoding) {
    return encoding != parquet::Encoding::RLE_DICTIONARY && encoding != parquet::Encoding::PLAIN_DICTIONARY;
  };
  const auto is_plain_page = [&](const parquet::PageEncodingStats& pages) {
    return pages.page_type != parquet::PageType::DICTIONARY_PAGE && lacks_dictionary(pages.encoding);
  };
  return chunk.type() == parquet::Type::BYTE_ARRAY && chunk.has_dictionary_page() &&
         chunk.data_page_offset() - chunk.dictionary_page_offset() <= most_bytes &&
         std::ranges::none_of(chunk.encoding_stats(), is_plain_page);
}

void list_leaves(arrow::ArrayData& array, std::vector<arrow::ArrayData*>& leaves) {
  if (array.child_data.empty()) leaves.push_back(&array);
  for (const auto& child : array.child_data) list_leaves(*child, leaves);
}

/// Arrow lets an INT96 timestamp overflow in silence, and misreads the negative times of day that Flink
/// writes before 1970. So this reads the column again, and converts it afresh.
class Int96Column {
public:
  Int96Column(std::shared_ptr<parquet::internal::RecordReader> records, bool in_nanoseconds)
      : records_{std::move(records)}, in_nanoseconds_{in_nanoseconds} {}

  void correct(arrow::ArrayData& times, int64_t rows) const {
    constexpr int64_t julian_day_of_1970 = 2'440'588;
    constexpr int64_t seconds_per_day = 86'400;
    records_->Reset();
    records_->ReadRecords(rows);
    if (records_->values_written() != times.length) throw std::runtime_error{"its INT96 values are amiss"};
    const auto* stored = reinterpret_cast<const parquet::Int96*>(records_->values());
    auto* counts = times.GetMutableValues<int64_t>(1);
    for (int64_t i = 0; i < times.length; ++i) {
      int64_t nanos = 0;
      std::memcpy(&nanos, &stored[i], sizeof nanos);
      const int64_t days = static_cast<int32_t>(stored[i].value[2]) - julian_day_of_1970;
      counts[i] = count_time(days * seconds_per_day, nanos, in_nanoseconds_);
    }
  }

private:
  std::shared_ptr<parquet::internal::RecordReader> records_;
  bool in_nanoseconds_;
};

class ParquetCursor final : public Cursor {
public:
  ParquetCursor(std::unique_ptr<parquet::ParquetFileReader> file, const GroupRequest& request) {
    const std::vector<int> leaves{request.leaves, request.leaves + request.leaf_count};
    const std::shared_ptr<parquet::RowGroupReader> group = file->RowGroup(request.group);
    parquet::ArrowReaderProperties properties;
    properties.set_pre_buffer(false);
    properties.set_batch_size(request.batch_rows);
    properties.set_coerce_int96_timestamp_unit(request.in_nanoseconds ? arrow::TimeUnit::NANO
                                                                      : arrow::TimeUnit::MICRO);
    for (size_t i = 0; i < leaves.size(); ++i) {
      const parquet::ColumnDescriptor& column = *group->metadata()->schema()->Column(leaves[i]);
      const bool is_nested = column.path()->ToDotVector().size() > 1 || column.max_repetition_level() > 0;
      if (!is_nested && has_small_dictionary(*group->metadata()->ColumnChunk(leaves[i])))
        properties.set_read_dictionary(leaves[i], true);
      if (column.physical_type() == parquet::Type::INT96)
        int96_leaves_.emplace_back(i, Int96Column{group->RecordReader(leaves[i]), request.in_nanoseconds});
    }
    file_ =
        checked(parquet::arrow::FileReader::Make(arrow::system_memory_pool(), std::move(file), properties));
    batches_ = checked(file_->GetRecordBatchReader({request.group}, leaves));
  }

  std::shared_ptr<arrow::RecordBatch> next() override {
    std::shared_ptr<arrow::RecordBatch> batch = checked(batches_->Next());
    if (batch == nullptr || int96_leaves_.empty()) return batch;
    std::vector<arrow::ArrayData*> leaves;
    for (const auto& column : batch->column_data()) list_leaves(*column, leaves);
    for (const auto& [leaf, column] : int96_leaves_) column.correct(*leaves.at(leaf), batch->num_rows());
    return batch;
  }

private:
  std::unique_ptr<parquet::arrow::FileReader> file_;
  std::unique_ptr<arrow::RecordBatchReader> batches_;
  std::vector<std::pair<size_t, Int96Column>> int96_leaves_;
};

class ParquetFile final : public File {
public:
  explicit ParquetFile(ByteSource source) : footer_{open_reader(source, nullptr)->metadata()} {
    forget_arrow_types();
    std::shared_ptr<arrow::Schema> fields;
    check(parquet::arrow::FromParquetSchema(footer_->schema(), &fields));
    check(arrow::ExportSchema(*fields, schema.vacate()));
    for (int index = 0; index < footer_->num_row_groups(); ++index) {
      const auto group = footer_->RowGroup(index);
      groups.push_back({group->num_rows(), group->total_byte_size()});
    }
  }

  std::unique_ptr<Cursor> open_group(ByteSource source, const GroupRequest& request) const override {
    return std::make_unique<ParquetCursor>(open_reader(source, footer_, groups.at(request.group).bytes),
                                           request);
  }

private:
  /// Files that Arrow wrote name which of its many layouts each column had. Without that, Parquet's own types
  /// decide, and give few.
  void forget_arrow_types() {
    const auto notes = std::const_pointer_cast<arrow::KeyValueMetadata>(footer_->key_value_metadata());
    while (notes != nullptr && notes->Contains("ARROW:schema")) check(notes->Delete("ARROW:schema"));
  }

  std::shared_ptr<parquet::FileMetaData> footer_;
};

}  // namespace

std::unique_ptr<File> open_parquet(ByteSource source) { return std::make_unique<ParquetFile>(source); }

}  // namespace weir::columnar
