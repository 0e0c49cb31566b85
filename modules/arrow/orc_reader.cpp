// Reads through the ORC library that Arrow is built on. Arrow's own adapter holds every timestamp in 64 bits
// of nanoseconds, which end in 2262, and every CHAR(n) in n bytes.
#include <arrow/array/data.h>
#include <arrow/buffer_builder.h>
#include <arrow/c/bridge.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <orc/OrcFile.hh>

#include "modules/arrow/files.hpp"

namespace weir::columnar {
namespace {

using TypePtr = std::shared_ptr<arrow::DataType>;
using BufferPtr = std::shared_ptr<arrow::Buffer>;

class Input final : public orc::InputStream {
public:
  explicit Input(ByteSource source) : source_{source} {}

  uint64_t getLength() const override { return source_.size; }
  uint64_t getNaturalReadSize() const override { return 1 << 20; }
  void read(void* to, uint64_t size, uint64_t offset) override { read_bytes(source_, offset, size, to); }
  const std::string& getName() const override { return name_; }

private:
  ByteSource source_;
  std::string name_ = "the file";
};

TypePtr arrow_type(const orc::Type& type, arrow::TimeUnit::type unit) {
  const auto inner = [&](uint64_t index) { return arrow_type(*type.getSubtype(index), unit); };
  switch (type.getKind()) {
    case orc::BOOLEAN: return arrow::boolean();
    case orc::BYTE:
    case orc::SHORT:
    case orc::INT:
    case orc::LONG: return arrow::int64();
    case orc::FLOAT: return arrow::float32();
    case orc::DOUBLE: return arrow::float64();
    case orc::STRING:
    case orc::VARCHAR:
    case orc::CHAR: return arrow::utf8();
    case orc::BINARY: return arrow::binary();
    case orc::DATE: return arrow::date32();
    case orc::TIMESTAMP:
    case orc::TIMESTAMP_INSTANT: return arrow::timestamp(unit);
    case orc::DECIMAL:
      // The first versions of Hive gave no precision, and the library then rounds to six places.
      return arrow::decimal128(38, type.getPrecision() == 0 ? 6 : static_cast<int>(type.getScale()));
    case orc::LIST: return arrow::list(inner(0));
    case orc::MAP: return arrow::map(inner(0), inner(1));
    case orc::STRUCT: {
      arrow::FieldVector fields;
      for (uint64_t i = 0; i < type.getSubtypeCount(); ++i)
        fields.push_back(arrow::field(type.getFieldName(i), inner(i)));
      return arrow::struct_(fields);
    }
    default: return arrow::sparse_union(arrow::FieldVector{});
  }
}

/// The ids of the types that `arrow_type` makes childless.
void list_leaves(const orc::Type& type, std::vector<uint64_t>& leaves) {
  if (type.getSubtypeCount() == 0 || type.getKind() == orc::UNION)
    return leaves.push_back(type.getColumnId());
  for (uint64_t i = 0; i < type.getSubtypeCount(); ++i) list_leaves(*type.getSubtype(i), leaves);
}

template <class T, class Value>
BufferPtr buffer_of(int64_t size, Value value) {
  arrow::TypedBufferBuilder<T> values{arrow::system_memory_pool()};
  check(values.Reserve(size));
  for (int64_t i = 0; i < size; ++i) values.UnsafeAppend(static_cast<T>(value(i)));
  return checked(values.Finish(false));
}

int32_t as_offset(int64_t offset) {
  if (offset < 0 || offset > INT32_MAX) throw std::runtime_error{"one batch of it takes over 2 GB"};
  return static_cast<int32_t>(offset);
}

/// Turns one of the library's vectors into an array, which may point into it.
class Conversion {
public:
  Conversion(const TypePtr& type, const orc::ColumnVectorBatch& vector, int64_t size)
      : vector_{vector}, size_{size}, array_{arrow::ArrayData::Make(type, size, {nullptr}, 0)} {
    if (vector.hasNulls) {
      array_->buffers[0] = buffer_of<bool>(size, [&](int64_t i) { return vector.notNull[i] != 0; });
      array_->null_count = arrow::kUnknownNullCount;
    }
    add_values(*type);
  }

  const std::shared_ptr<arrow::ArrayData>& array() const { return array_; }

private:
  template <class Vector>
  const Vector& as() const {
    return dynamic_cast<const Vector&>(vector_);
  }
  template <class T, class Value>
  void add(Value value) {
    array_->buffers.push_back(buffer_of<T>(size_, value));
  }
  template <class T, class Vector>
  void add_cast() {
    add<T>([values = as<Vector>().data.data()](int64_t i) { return values[i]; });
  }
  template <class T>
  void lend(const T* values) {
    array_->buffers.push_back(arrow::Buffer::Wrap(values, size_));
  }

  void add_values(const arrow::DataType& type) {
    switch (type.id()) {
      case arrow::Type::BOOL: return add_cast<bool, orc::LongVectorBatch>();
      case arrow::Type::INT64: return lend(as<orc::LongVectorBatch>().data.data());
      case arrow::Type::DATE32: return add_cast<int32_t, orc::LongVectorBatch>();
      case arrow::Type::FLOAT: return add_cast<float, orc::DoubleVectorBatch>();
      case arrow::Type::DOUBLE: return lend(as<orc::DoubleVectorBatch>().data.data());
      case arrow::Type::DECIMAL128: return add_decimals();
      case arrow::Type::TIMESTAMP: return add_times(static_cast<const arrow::TimestampType&>(type).unit());
      case arrow::Type::STRING:
      case arrow::Type::BINARY: return add_strings();
      case arrow::Type::LIST: return add_lists(type.field(0)->type());
      case arrow::Type::MAP: return add_maps(type.field(0)->type());
      case arrow::Type::STRUCT: return add_fields(type);
      default: throw std::runtime_error{"it has a column of an unknown type"};
    }
  }

  void add_decimals() {
    std::vector<__int128_t> values(size_);
    if (const auto* narrow = dynamic_cast<const orc::Decimal64VectorBatch*>(&vector_)) {
      std::copy_n(narrow->values.data(), size_, values.begin());
    } else {
      const orc::Int128* wide = as<orc::Decimal128VectorBatch>().values.data();
      for (int64_t i = 0; i < size_; ++i)
        values[i] = (static_cast<__int128_t>(wide[i].getHighBits()) << 64U) | wide[i].getLowBits();
    }
    array_->buffers.push_back(arrow::Buffer::FromVector(std::move(values)));
  }

  void add_times(arrow::TimeUnit::type unit) {
    add<int64_t>([unit, &times = as<orc::TimestampVectorBatch>()](int64_t i) {
      return count_time(times.data[i], times.nanoseconds[i], unit == arrow::TimeUnit::NANO);
    });
  }

  void add_strings() {
    const auto& strings = as<orc::StringVectorBatch>();
    arrow::BufferBuilder text{arrow::system_memory_pool()};
    array_->buffers.push_back(buffer_of<int32_t>(size_ + 1, [&](int64_t i) {
      const int32_t start = as_offset(text.length());
      if (i < size_ && (!strings.hasNulls || strings.notNull[i] != 0) && strings.length[i] > 0)
        check(text.Append(strings.data[i], strings.length[i]));
      return start;
    }));
    array_->buffers.push_back(checked(text.Finish(false)));
  }

  /// Gives the number of elements.
  int64_t add_offsets(const int64_t* offsets) {
    const auto offset = [&](int64_t i) { return size_ == 0 ? 0 : as_offset(offsets[i]); };
    array_->buffers.push_back(buffer_of<int32_t>(size_ + 1, offset));
    return offset(size_);
  }

  void add_lists(const TypePtr& element) {
    const auto& lists = as<orc::ListVectorBatch>();
    array_->child_data = {Conversion{element, *lists.elements, add_offsets(lists.offsets.data())}.array()};
  }

  void add_maps(const TypePtr& entry) {
    const auto& maps = as<orc::MapVectorBatch>();
    const int64_t count = add_offsets(maps.offsets.data());
    array_->child_data = {arrow::ArrayData::Make(entry, count, {nullptr}, 0)};
    array_->child_data[0]->child_data = {Conversion{entry->field(0)->type(), *maps.keys, count}.array(),
                                         Conversion{entry->field(1)->type(), *maps.elements, count}.array()};
  }

  void add_fields(const arrow::DataType& row) {
    const std::vector<orc::ColumnVectorBatch*>& fields = as<orc::StructVectorBatch>().fields;
    for (int i = 0; i < row.num_fields(); ++i)
      array_->child_data.push_back(Conversion{row.field(i)->type(), *fields.at(i), size_}.array());
  }

  const orc::ColumnVectorBatch& vector_;
  int64_t size_;
  std::shared_ptr<arrow::ArrayData> array_;
};

class OrcCursor final : public Cursor {
public:
  OrcCursor(std::unique_ptr<orc::Reader> file, const orc::RowReaderOptions& options,
            const GroupRequest& request)
      : file_{std::move(file)},
        rows_{file_->createRowReader(options)},
        vector_{rows_->createRowBatch(request.batch_rows)},
        type_{arrow_type(rows_->getSelectedType(),
                         request.in_nanoseconds ? arrow::TimeUnit::NANO : arrow::TimeUnit::MICRO)},
        fields_{arrow::schema(type_->fields())} {}

  std::shared_ptr<arrow::RecordBatch> next() override {
    if (!rows_->next(*vector_)) return nullptr;
    const int64_t size = vector_->numElements;
    return arrow::RecordBatch::Make(fields_, size, Conversion{type_, *vector_, size}.array()->child_data);
  }

private:
  std::unique_ptr<orc::Reader> file_;
  std::unique_ptr<orc::RowReader> rows_;
  std::unique_ptr<orc::ColumnVectorBatch> vector_;
  TypePtr type_;
  std::shared_ptr<arrow::Schema> fields_;
};

class OrcFile final : public File {
public:
  explicit OrcFile(const orc::Reader& file) : tail_{file.getSerializedFileTail()} {
    if (file.getType().getKind() != orc::STRUCT) throw std::runtime_error{"it does not hold rows"};
    check(arrow::ExportType(*arrow_type(file.getType(), arrow::TimeUnit::NANO), schema.vacate()));
    list_leaves(file.getType(), leaves_);
    for (uint64_t index = 0; index < file.getNumberOfStripes(); ++index) {
      const std::unique_ptr<orc::StripeInformation> stripe = file.getStripe(index);
      groups.push_back(
          {static_cast<int64_t>(stripe->getNumberOfRows()), static_cast<int64_t>(stripe->getDataLength())});
      offsets_.push_back(stripe->getOffset());
    }
  }

  std::unique_ptr<Cursor> open_group(ByteSource source, const GroupRequest& request) const override {
    std::list<uint64_t> types;
    for (size_t i = 0; i < request.leaf_count; ++i) types.push_back(leaves_.at(request.leaves[i]));
    return std::make_unique<OrcCursor>(
        orc::createReader(std::make_unique<Input>(source), orc::ReaderOptions{}.setSerializedFileTail(tail_)),
        orc::RowReaderOptions{}.includeTypes(types).range(offsets_.at(request.group), 1), request);
  }

private:
  std::string tail_;
  std::vector<uint64_t> leaves_;
  std::vector<uint64_t> offsets_;
};

}  // namespace

std::unique_ptr<File> open_orc(ByteSource source) {
  return std::make_unique<OrcFile>(*orc::createReader(std::make_unique<Input>(source), orc::ReaderOptions{}));
}

}  // namespace weir::columnar
