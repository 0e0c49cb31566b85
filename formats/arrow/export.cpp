#include "formats/arrow/export.hpp"

#include <algorithm>
#include <utility>

#include "core/bytes.hpp"
#include "core/calendar.hpp"
#include "core/errors.hpp"

namespace weir::columnar {
namespace {

bool is_map(const Type& type) { return type.is(TypeKind::map) || type.is(TypeKind::multiset); }

/// Adds `bit(row)` for each of `rows` after the `count` bits that are there.
void append_bits(std::string& bits, size_t count, std::span<const RowIndex> rows, auto bit) {
  bits.resize((count + rows.size() + 7) / 8);
  auto* bytes = reinterpret_cast<uint8_t*>(bits.data());
  for (const RowIndex row : rows) {
    bytes[count / 8] |= (bit(row) ? 1U : 0U) << (count % 8);
    ++count;
  }
}

void set_first_bits(std::string& bits, size_t count) {
  bits.assign(count / 8, '\xFF');
  if (count % 8 != 0) bits += static_cast<char>((1U << (count % 8)) - 1);
}

/// The memory is the exporter's, so the importer has only to say that it is done.
template <class Struct>
void mark_released(Struct* exported) {
  exported->release = nullptr;
}

std::string metadata_of(const FieldMark& mark) {
  std::vector<std::string> texts{"PARQUET:field_id", std::to_string(mark.id)};
  if (mark.is_uuid) texts.insert(texts.end(), {"ARROW:extension:name", "arrow.uuid"});
  std::string encoded{bytes_of(static_cast<int32_t>(texts.size() / 2))};
  for (const std::string& text : texts)
    encoded.append(bytes_of(static_cast<int32_t>(text.size()))).append(text);
  return encoded;
}

}  // namespace

ArrayExport::ArrayExport(Field field, std::string path, const ExportRules& rules, const FieldMark* mark)
    : field_{std::move(field)},
      path_{std::move(path)},
      rules_{&rules},
      format_{format()},
      metadata_{mark != nullptr ? metadata_of(*mark) : ""} {
  const Type& type = field_.type;
  const Schema& inner = type.fields();
  if (is_map(type)) {
    const Type entry = Type::row({{"key", inner[0].type}, {"value", inner[1].type}}).not_null();
    ArrayExport& entries = children_.emplace_back(Field{"key_value", entry}, path_, rules, mark);
    entries.metadata_.clear();
    Type& key = entries.children_[0].field_.type;
    key = key.not_null();
    return;
  }
  const bool is_array = type.is(TypeKind::array);
  // Only of a whole column does anything make sure that it is NOT NULL.
  const bool keeps_not_null = path_.empty() || rules.marks;
  for (size_t i = 0; i < inner.size(); ++i) {
    const auto& [name, part] = inner[i];
    children_.emplace_back(
        Field{is_array ? "element" : name, keeps_not_null ? part : part.with_nullable(true)},
        is_array        ? path_
        : path_.empty() ? name
                        : path_ + '.' + name,
        rules, mark != nullptr ? &mark->inner[i] : nullptr);
  }
}

std::string ArrayExport::format() const {
  const Type& type = field_.type;
  if (rules_->marks) {
    if (type.is(TypeKind::binary)) return fmt::format("w:{}", type.length());
    if (type.is(TypeKind::time)) return "ttu";
    if (type.is(TypeKind::timestamp_ltz)) return "tsu:UTC";
  }
  if (type.is_text()) return "u";
  if (type.is_binary()) return "z";
  if (is_map(type)) return "+m";
  if (type.is_timestamp()) return fmt::format("ts{}:", std::string_view{"mun"}[(timestamp_digits() / 3) - 1]);
  if (type.is(TypeKind::time) && rules_->holds_time) return "ttm";
  switch (type.kind()) {
    case TypeKind::boolean: return "b";
    case TypeKind::tinyint: return "c";
    case TypeKind::smallint: return "s";
    case TypeKind::integer: return "i";
    case TypeKind::bigint: return "l";
    case TypeKind::float32: return "f";
    case TypeKind::float64: return "g";
    case TypeKind::decimal: return fmt::format("d:{},{}", type.precision(), type.scale());
    case TypeKind::date: return "tdD";
    case TypeKind::array: return "+l";
    case TypeKind::row: return "+s";
    default:
      throw input_error("column `{}`: the {} format cannot hold {}", path_, rules_->format, type.to_string());
  }
}

void ArrayExport::append(const Batch& batch) { append_fields(batch.columns(), batch.rows().to_vector()); }

void ArrayExport::append_fields(std::span<const Column> columns, std::span<const RowIndex> rows,
                                int64_t absent) {
  for (size_t i = 0; i < children_.size(); ++i) children_[i].append(columns[i], rows, absent);
  size_ += rows.size();
}

void ArrayExport::append(const Column& column, std::span<const RowIndex> rows, int64_t absent) {
  const auto is_null = [nulls = column.nulls()](RowIndex row) { return nulls.is_null(row); };
  const int64_t nulls = column.may_have_nulls() ? std::ranges::count_if(rows, is_null) : 0;
  if (field_.type.nullable()) {
    null_count_ += nulls;
  } else if (nulls > absent) {
    throw input_error("column `{}`: the {} format cannot hold NULL here", path_, rules_->format);
  }
  if (null_count_ > 0) {
    // The bits are kept from the first NULL on.
    if (validity_.empty()) set_first_bits(validity_, size_);
    append_bits(validity_, size_, rows, std::not_fn(is_null));
  }
  if (field_.type.is(TypeKind::row)) return append_fields(column.children(), rows, nulls);
  append_values(column, rows);
  size_ += rows.size();
}

template <class From, class To>
void ArrayExport::append_as(const Column& column, std::span<const RowIndex> rows, auto convert) {
  values_.resize((size_ + rows.size()) * sizeof(To));
  char* to = values_.data() + (size_ * sizeof(To));
  const ColumnView<From> values = column.view<From>();
  for (const RowIndex row : rows) {
    if (!values.is_null(row)) store(to, static_cast<To>(convert(values[row])));
    to += sizeof(To);
  }
}

void ArrayExport::append_values(const Column& column, std::span<const RowIndex> rows) {
  constexpr std::identity as_it_is;
  switch (format_.front()) {
    case 'b':
      return append_bits(values_, size_, rows, [flags = column.view<bool>()](RowIndex row) {
        return !flags.is_null(row) && flags[row];
      });
    case 'c': return append_as<int64_t, int8_t>(column, rows, as_it_is);
    case 's': return append_as<int64_t, int16_t>(column, rows, as_it_is);
    case 'l': return append_as<int64_t, int64_t>(column, rows, as_it_is);
    case 'f': return append_as<double, float>(column, rows, as_it_is);
    case 'g': return append_as<double, double>(column, rows, as_it_is);
    case 'd': return append_as<Int128, Int128>(column, rows, as_it_is);
    case 'u':
    case 'z': return append_strings(column, rows);
    case 'w': return append_fixed(column, rows);
    case '+': return append_lists(column, rows);
    default:
      if (format_ == "ttu")
        return append_as<int64_t, int64_t>(column, rows, [](Millis time) { return time * 1000; });
      if (!field_.type.is_timestamp()) return append_as<int64_t, int32_t>(column, rows, as_it_is);
      append_as<Timestamp, int64_t>(column, rows, [this](Timestamp time) { return count_of(time); });
  }
}

int ArrayExport::timestamp_digits() const {
  return rules_->timestamp_digits.value_or(field_.type.precision() > 6 ? 9 : 6);
}

int64_t ArrayExport::count_of(Timestamp time) const {
  time = rules_->zone.to_instant(time);
  const int digits = timestamp_digits();
  const int64_t per_milli = digits == 3 ? 1 : digits == 6 ? 1000 : nanos_per_milli;
  const Int128 count = (Int128{time.millis} * per_milli) + (time.nanos * per_milli / nanos_per_milli);
  if (count != static_cast<int64_t>(count)) {
    throw input_error("column `{}`: in nanoseconds, the {} format holds only the years 1678 to 2261", path_,
                      rules_->format)
        .hint("declare the column as TIMESTAMP(6)");
  }
  return static_cast<int64_t>(count);
}

void ArrayExport::end_value_at(size_t offset) {
  if (!std::in_range<int32_t>(offset)) throw input_error("column `{}`: one batch takes over 2 GB", path_);
  offsets_.push_back(static_cast<int32_t>(offset));
}

void ArrayExport::append_strings(const Column& column, std::span<const RowIndex> rows) {
  const ColumnView<StringRef> strings = column.view<StringRef>();
  for (const RowIndex row : rows) {
    if (!strings.is_null(row)) values_ += strings[row].view();
    end_value_at(values_.size());
  }
}

void ArrayExport::append_fixed(const Column& column, std::span<const RowIndex> rows) {
  const ColumnView<StringRef> strings = column.view<StringRef>();
  const size_t size = field_.type.length();
  for (const RowIndex row : rows) {
    if (strings.is_null(row)) {
      values_.append(size, '\0');
    } else if (strings[row].size() == size) {
      values_ += strings[row].view();
    } else {
      throw input_error("column `{}` takes exactly {} bytes, not {}", path_, size, strings[row].size());
    }
  }
}

void ArrayExport::append_lists(const Column& column, std::span<const RowIndex> rows) {
  const ColumnView<ListRef> lists = column.view<ListRef>();
  ArrayExport& inner = children_.front();
  std::vector<RowIndex> elements;
  for (const RowIndex row : rows) {
    const ListRef list = lists.is_null(row) ? ListRef{} : lists[row];
    for (RowIndex element = list.first; element < list.end(); ++element) elements.push_back(element);
    end_value_at(inner.size_ + elements.size());
  }
  is_map(field_.type) ? inner.append_fields(column.children(), elements)
                      : inner.append(column.child(0), elements);
}

void ArrayExport::clear() {
  size_ = 0;
  null_count_ = 0;
  validity_.clear();
  values_.clear();
  offsets_.resize(1);
  for (ArrayExport& child : children_) child.clear();
}

size_t ArrayExport::bytes() const {
  size_t total = validity_.size() + values_.size() + (offsets_.size() * sizeof(int32_t));
  for (const ArrayExport& child : children_) total += child.bytes();
  return total;
}

ArrowSchema* ArrayExport::schema() {
  child_schemas_.clear();
  for (ArrayExport& child : children_) child_schemas_.push_back(child.schema());
  schema_ = {.format = format_.c_str(),
             .name = field_.name.c_str(),
             .metadata = metadata_.empty() ? nullptr : metadata_.data(),
             .flags = field_.type.nullable() ? ARROW_FLAG_NULLABLE : 0,
             .n_children = std::ssize(children_),
             .children = child_schemas_.data(),
             .release = mark_released<ArrowSchema>};
  return &schema_;
}

ArrowArray* ArrayExport::array() {
  child_arrays_.clear();
  for (ArrayExport& child : children_) child_arrays_.push_back(child.array());
  const Storage storage = field_.type.storage();
  const bool is_varying_string = format_ == "u" || format_ == "z";
  const bool has_offsets = is_varying_string || storage == Storage::list;
  buffers_ = {null_count_ > 0 ? validity_.data() : nullptr,
              has_offsets ? static_cast<const void*>(offsets_.data()) : values_.data(), values_.data()};
  array_ = {.length = static_cast<int64_t>(size_),
            .null_count = null_count_,
            .n_buffers = is_varying_string         ? 3
                         : storage == Storage::row ? 1
                                                   : 2,
            .n_children = std::ssize(children_),
            .buffers = buffers_.data(),
            .children = child_arrays_.data(),
            .release = mark_released<ArrowArray>};
  return &array_;
}

}  // namespace weir::columnar
