#include "sinks/iceberg/change_files.hpp"

#include <algorithm>
#include <map>

#include "sinks/iceberg/manifest.hpp"
#include "weir/column_builder.hpp"

namespace weir::iceberg {
namespace {

void hand_over(Prepared& prepared, Content content, const std::deque<ContentFile>& files,
               const Partitioner& partitioner, const Destination& destination,
               const std::vector<int>& equality_ids = {}) {
  if (files.empty()) return;
  Manifest manifest{content == Content::data ? ManifestKind::data : ManifestKind::deletes,
                    partitioner.spec_id(), partitioner.type()};
  manifest.add_files(content, files, destination, equality_ids);
  prepared.entries.push_back({manifest.kind(), manifest.spec_id(), manifest.encode()});
  for (const ContentFile& file : files) prepared.drafts.parts.push_back(file.part);
}

class AppendedFiles final : public ChangeFiles {
public:
  AppendedFiles(const TableLayout& layout, const Destination& destination)
      : destination_{&destination},
        partitioner_{layout.schema, layout.written, layout.spec},
        data_{Content::data, layout.written, destination} {}

  void write(const Batch& changes) override {
    for (auto& [partition, rows] : partitioner_.split(changes))
      data_.append(partition, changes.select(std::move(rows)));
  }

  void finish(Prepared& prepared) override {
    hand_over(prepared, Content::data, data_.finish(), partitioner_, *destination_);
  }

private:
  const Destination* destination_;
  Partitioner partitioner_;
  ContentFiles data_;
};

TableField key_fields(const TableLayout& layout) {
  std::vector<TableField> fields;
  fields.reserve(layout.key.size());
  for (const int column : layout.key) fields.push_back(layout.written.inner[column]);
  return struct_of(std::move(fields));
}

/// The specification reserves these ids.
TableField position_fields() {
  return struct_of(
      {{2147483546, "file_path", Type::string().not_null()}, {2147483545, "pos", Type::bigint().not_null()}});
}

/// An equality delete of each key hides its rows in earlier snapshots, but none in its own. So changes are
/// held back, and only the last of each key is written. If memory runs short before the commit, a row that is
/// written early and then replaced is deleted by its position.
class UpsertedFiles final : public ChangeFiles {
public:
  UpsertedFiles(const TableLayout& layout, const Destination& destination)
      : layout_{&layout},
        destination_{&destination},
        key_fields_{key_fields(layout)},
        data_partitioner_{layout.schema, layout.written, layout.spec},
        delete_partitioner_{layout.schema, key_fields_, layout.delete_spec},
        data_{Content::data, layout.written, destination},
        deletes_{Content::equality_deletes, key_fields_, destination} {}

  void write(const Batch& changes) override {
    const Batch keys = changes.with_columns(changes.columns_at(layout_->key));
    std::vector<uint32_t> numbers = key_numbers_.of(keys.columns(), keys.rows());
    const Selection first_changes = keys.rows().filter([&](RowIndex row) {
      const bool is_new = numbers[row] == keys_.size();
      (is_new ? keys_.emplace_back() : keys_[numbers[row]]).last_change = ++changes_seen_;
      return is_new;
    });
    if (!first_changes.empty()) {
      for (auto& [partition, rows] : delete_partitioner_.split(keys.select(first_changes)))
        deletes_.append(partition, keys.select(std::move(rows)));
    }
    held_bytes_ += changes.retained_bytes() + (numbers.size() * sizeof(uint32_t));
    held_.push_back({changes, std::move(numbers)});
    // Rows that are held are no smaller than they would be in a file.
    if (std::cmp_greater_equal(held_bytes_, std::min(most_held_bytes, destination_->properties.file_bytes)))
      flush();
  }

  void finish(Prepared& prepared) override {
    flush();
    const std::deque<ContentFile> data = data_.finish();
    hand_over(prepared, Content::data, data, data_partitioner_, *destination_);
    hand_over(prepared, Content::position_deletes, position_deletes(data), data_partitioner_, *destination_);
    std::vector<int> ids;
    ids.reserve(key_fields_.inner.size());
    for (const TableField& field : key_fields_.inner) ids.push_back(field.id);
    hand_over(prepared, Content::equality_deletes, deletes_.finish(), delete_partitioner_, *destination_,
              ids);
  }

private:
  static constexpr int64_t most_held_bytes = int64_t{64} << 20U;
  static constexpr uint32_t no_file = UINT32_MAX;

  struct KeyState {
    /// Counts all changes from 1.
    uint64_t last_change = 0;
    /// Of its row, if that has been written.
    ContentFiles::Place place{no_file, 0};
  };
  struct Held {
    Batch changes;
    std::vector<uint32_t> key_numbers;
  };

  void flush() {
    for (const Held& held : std::exchange(held_, {})) write_last_changes(held);
    held_bytes_ = 0;
  }

  void write_last_changes(const Held& held) {
    const Batch kept = held.changes.select(held.changes.rows().filter([&](RowIndex row) {
      KeyState& key = keys_[held.key_numbers[row]];
      if (key.last_change != ++changes_flushed_) return false;
      if (key.place.file != no_file)
        replaced_[std::exchange(key.place.file, no_file)].push_back(key.place.position);
      return !is_retraction(held.changes.kind(row));
    }));
    if (kept.empty()) return;
    for (const auto& [partition, rows] : data_partitioner_.split(kept)) {
      ContentFiles::Place place = data_.append(partition, kept.select(rows));
      for (const RowIndex row : rows) keys_[held.key_numbers[row]].place = {place.file, place.position++};
    }
  }

  /// They must be sorted by path and then by position. The paths of one partition sort as their numbers do.
  std::deque<ContentFile> position_deletes(const std::deque<ContentFile>& data) {
    constexpr RowIndex batch_rows = 4096;
    if (replaced_.empty()) return {};
    ContentFiles deletes{Content::position_deletes, position_fields(), *destination_};
    for (auto& [file, positions] : replaced_) {
      std::ranges::sort(positions);
      const auto count = static_cast<RowIndex>(positions.size());
      ColumnBuilder column{Type::bigint(), count};
      std::ranges::copy(positions, column.values<int64_t>());
      const Batch rows{
          {constant_text(Type::string(), destination_->address_of(data[file])), std::move(column).finish()},
          Selection::all(count)};
      for (RowIndex first = 0; first < count; first += batch_rows)
        deletes.append(data[file].partition, rows.slice(first, batch_rows));
    }
    return deletes.finish();
  }

  const TableLayout* layout_;
  const Destination* destination_;
  TableField key_fields_;
  Partitioner data_partitioner_;
  Partitioner delete_partitioner_;
  ContentFiles data_;
  ContentFiles deletes_;

  KeyNumbers key_numbers_;
  std::vector<KeyState> keys_;
  std::vector<Held> held_;
  size_t held_bytes_ = 0;
  uint64_t changes_seen_ = 0;
  uint64_t changes_flushed_ = 0;
  /// The positions of the rows that were written and then replaced, by their file.
  std::map<uint32_t, std::vector<int64_t>> replaced_;
};

}  // namespace

std::unique_ptr<ChangeFiles> start_files(const TableLayout& layout, const Destination& destination) {
  if (layout.key.empty()) return std::make_unique<AppendedFiles>(layout, destination);
  return std::make_unique<UpsertedFiles>(layout, destination);
}

}  // namespace weir::iceberg
