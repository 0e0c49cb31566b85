#include "sinks/iceberg/content_files.hpp"

#include "formats/arrow/writer.hpp"

namespace weir::iceberg {
namespace {

columnar::FieldMark marks_of(const TableField& field) {
  columnar::FieldMark mark{field.id, field.is_uuid};
  for (const TableField& part : field.inner) mark.inner.push_back(marks_of(part));
  return mark;
}

BulkWriterFactory parquet_writing(const TableField& fields, const WriteProperties& properties) {
  return columnar::arrow_writing(fields.type.fields(),
                                 {.kind = columnar::FileKind::parquet,
                                  .codec = properties.codec,
                                  .group_bytes = properties.group_bytes,
                                  .page_bytes = properties.page_bytes,
                                  .int96_timestamps = false,
                                  .integer_decimals = true,
                                  .dictionary_bytes = properties.dictionary_bytes},
                                 {.format = "Iceberg", .timestamp_digits = 6, .marks = marks_of(fields)});
}

/// Readers use none of what is inside a list or a map.
void add_metrics(std::vector<ColumnMetrics>& all, const TableField& row, const WriteProperties& properties,
                 const std::string& prefix = "", std::vector<size_t> path = {}) {
  path.push_back(0);
  for (const TableField& field : row.inner) {
    if (field.type.is(TypeKind::row)) {
      add_metrics(all, field, properties, prefix + field.name + '.', path);
    } else if (const MetricsMode mode = properties.metrics_of(prefix + field.name);
               mode.has_counts && !field.type.is_nested()) {
      all.push_back({field.id, path, mode, Statistics{field.type}});
    }
    ++path.back();
  }
}

std::string suffix_of(Content content) {
  if (content == Content::data) return ".parquet";
  return content == Content::position_deletes ? "-position-deletes.parquet" : "-deletes.parquet";
}

}  // namespace

class ContentFiles::MeasuringWriter final : public BulkWriter {
public:
  MeasuringWriter(ContentFiles& owner, const PartitionPtr& partition)
      : owner_{&owner},
        number_{static_cast<uint32_t>(owner.files_.size())},
        file_{&owner.files_.emplace_back(ContentFile{partition, owner.blank_metrics_})},
        parquet_{owner.make_parquet_writer_()} {}

  void write(const Batch& inserts, std::string& out) override {
    const int64_t before = std::ssize(out);
    parquet_->write(inserts, out);
    file_->bytes += std::ssize(out) - before;
    for (ColumnMetrics& column : file_->columns)
      column.statistics.add(column_at(inserts, column.path), inserts.rows());
    owner_->latest_ = {number_, file_->rows};
    file_->rows += inserts.size();
  }

  void finish(std::string& out) override {
    const int64_t before = std::ssize(out);
    parquet_->finish(out);
    file_->bytes += std::ssize(out) - before;
  }

  size_t held_bytes() const override { return parquet_->held_bytes(); }

private:
  ContentFiles* owner_;
  uint32_t number_;
  ContentFile* file_;
  std::unique_ptr<BulkWriter> parquet_;
};

ContentFiles::ContentFiles(Content content, const TableField& fields, const Destination& destination)
    : make_parquet_writer_{parquet_writing(fields, destination.properties)},
      parts_{{.location = destination.folder, .roll_size = {destination.properties.file_bytes}},
             destination.tag,
             destination.context,
             suffix_of(content)} {
  // By the whole of its paths, readers tell which files a position delete is for.
  const WriteProperties in_full{.metrics = {.bound_length = SIZE_MAX}};
  add_metrics(blank_metrics_, fields,
              content == Content::position_deletes ? in_full : destination.properties);
}

ContentFiles::Place ContentFiles::append(const PartitionPtr& partition, const Batch& rows) {
  parts_.append(partition->prefix, rows, [&] { return std::make_unique<MeasuringWriter>(*this, partition); });
  return latest_;
}

std::deque<ContentFile> ContentFiles::finish() {
  for (SealedPart& part : parts_.finish_all()) files_[part.number].part = std::move(part);
  return std::move(files_);
}

}  // namespace weir::iceberg
