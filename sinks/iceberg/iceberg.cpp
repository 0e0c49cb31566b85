#include "sinks/iceberg/iceberg.hpp"

#include <algorithm>
#include <set>

#include "core/errors.hpp"
#include "core/located.hpp"
#include "core/wording.hpp"
#include "formats/arrow/module.hpp"
#include "sinks/iceberg/change_files.hpp"
#include "sinks/iceberg/snapshot_commit.hpp"
#include "weir/joint_sink.hpp"

namespace weir::iceberg {
namespace {

/// What `work` gives. Its errors name the table.
auto naming(const TableName& table, auto work) {
  return located(fmt::format("the Iceberg table `{}.{}`", joined(table.space, "."), table.name), work);
}

/// A delete reaches only its own partition of its own spec, unless that spec has no fields. So it can have a
/// partition only if the key tells it, and the table has never been partitioned in another way.
bool key_tells_partition(const TableLayout& layout, const TableMetadata& table) {
  const auto is_of_key = [&](const PartitionField& field) {
    return std::ranges::any_of(
        layout.key, [&](int column) { return layout.written.inner[column].id == field.source_id; });
  };
  return table.specs.size() == 1 && std::ranges::all_of(layout.spec.fields, is_of_key);
}

TableLayout layout_of(Table& table, const Declaration& declared, bool replaces_rows) {
  const TableMetadata& metadata = table.metadata();
  TableLayout layout{metadata.schema, fields_for(metadata.schema, declared.columns),
                     metadata.spec(metadata.default_spec_id)};
  // An unknown transform is refused before any row is read.
  partition_struct(layout.schema, layout.spec);
  if (std::ranges::count(metadata.tags, declared.branch) > 0)
    throw input_error("`{}` is a tag, not a branch", declared.branch);
  if (!replaces_rows) return layout;
  if (declared.key.empty())
    throw input_error("it has the property 'write.upsert.enabled', which needs a PRIMARY KEY")
        .hint("declare one, or set 'upsert-enabled' to 'false'");
  layout.key = declared.key;
  layout.delete_spec =
      key_tells_partition(layout, metadata) ? layout.spec : PartitionSpec{table.unpartitioned_spec_id()};
  return layout;
}

Destination destination_in(Table& table, const Declaration& declared, std::string tag,
                           const TaskContext& context) {
  const std::string folder = table.metadata().data_folder();
  return {table.files().locate(folder), folder,
          WriteProperties::from(table.metadata().properties, declared.options), std::move(tag), context};
}

class IcebergWriter final : public JointSinkWriter {
public:
  IcebergWriter(std::shared_ptr<const Declaration> declared, const WriteRequest& request,
                const TaskContext& context)
      : declared_{std::move(declared)},
        table_{*declared_},
        destination_{destination_in(table_, *declared_, request.tag, context)},
        layout_{
            layout_of(table_, *declared_, destination_.properties.upsert || !request.changes.insert_only())},
        rules_{.branch = declared_->branch, .properties = destination_.properties, .notify = context.notify} {
  }

  void use_lease(const std::function<void()>& await_lease) override { rules_.await_lease = await_lease; }

  void use_checkpoints(const SinkCheckpoints& checkpoints) override {
    destination_.tag = checkpoints.tag;
    waits_for_all_ = false;
    // Each run of a batch job would leave a receipt in the table for good.
    if (!declared_->batch_mode) rules_.receipt_key = "weir.last-snapshot." + checkpoints.tag;
  }

  void write(const Batch& batch) override {
    naming(declared_->name, [&] {
      if (files_ == nullptr) files_ = start_files(layout_, destination_);
      files_->write(batch);
    });
  }

  void on_watermark(Millis watermark) override { has_ended_ = watermark == end_of_time; }

  std::string prepare() override {
    if (waits_for_all_ ? !has_ended_ : files_ == nullptr) return {};
    Prepared prepared{table_.metadata().uuid, destination_.context.partition, destination_.address};
    if (files_ != nullptr) naming(declared_->name, [&] { std::exchange(files_, nullptr)->finish(prepared); });
    return prepared.serialize();
  }

  void commit_all(std::span<const std::string> prepared) override {
    uncommitted_.insert(uncommitted_.end(), prepared.begin(), prepared.end());
    if (waits_for_all_) {
      for (const std::string& part : prepared) ended_writers_.insert(Prepared::parse(part).writer);
      if (std::ssize(ended_writers_) < destination_.context.parallelism) return;
    }
    naming(declared_->name, [&] { commit_snapshot(table_, std::exchange(uncommitted_, {}), rules_); });
  }

  void discard_uncommitted() override {
    const auto& [files, folder] = destination_.folder;
    files->discard_drafts(folder, destination_.tag, Depth::deep);
  }

private:
  std::shared_ptr<const Declaration> declared_;
  Table table_;
  Destination destination_;
  TableLayout layout_;
  /// Null until a row has come since the last barrier.
  std::unique_ptr<ChangeFiles> files_;
  /// A batch job shows nothing until all writers have ended. If it stores checkpoints, no barrier comes
  /// sooner.
  bool waits_for_all_ = declared_->batch_mode;
  bool has_ended_ = false;

  CommitRules rules_;
  std::vector<std::string> uncommitted_;
  std::set<int> ended_writers_;
};

}  // namespace
}  // namespace weir::iceberg

namespace weir {

TableSink iceberg_sink(const TableSpec& table) {
  const auto declared = std::make_shared<const iceberg::Declaration>(iceberg::read_declaration(table));
  // If Parquet cannot be written, no table is made.
  columnar::arrow_module();
  const auto write = [declared](const WriteRequest& request) {
    return Sink{[declared, request](const TaskContext& context) {
      return iceberg::naming(declared->name, [&] {
        return std::make_unique<iceberg::IcebergWriter>(declared, request, context);
      });
    }};
  };
  return {.accepts = declared->key.empty() ? ChangeSet::inserts() : ChangeSet::upserts(),
          .parallelism = declared->parallelism,
          .write = write};
}

}  // namespace weir
