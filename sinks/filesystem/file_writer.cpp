#include "sinks/filesystem/file_writer.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/errors.hpp"
#include "core/storage.hpp"
#include "sinks/filesystem/commit.hpp"
#include "sinks/filesystem/part_files.hpp"

namespace weir {
namespace {

/// For each position of `rows`, whether a run of equal `keys` starts there; then a 1 for the end.
std::vector<uint8_t> run_starts(std::span<const Column> keys, const Selection& rows) {
  std::vector<uint8_t> starts(rows.size() + 1);
  starts.back() = 1;
  for (const Column& key : keys) {
    visit_scalar(key.type().storage(), [&]<class T>(std::type_identity<T>) {
      const ColumnView<T> values = key.view<T>();
      for (RowIndex i = 1; i < rows.size(); ++i) {
        const bool is_null = values.is_null(rows[i]);
        if (is_null != values.is_null(rows[i - 1]) || (!is_null && values[rows[i]] != values[rows[i - 1]]))
          starts[i] = 1;
      }
    });
  }
  return starts;
}

class FileWriter final : public SinkWriter {
public:
  FileWriter(std::shared_ptr<const FileWriting> writing, const TaskContext& context)
      : writing_{std::move(writing)},
        context_{context},
        tag_{writing_->job_tag},
        parts_{writing_->options, tag_, context},
        waiting_{writing_->waiting} {}

  void use_checkpoints(const SinkCheckpoints& checkpoints) override {
    parts_.set_tag(tag_ = checkpoints.tag);
    resumes_ = true;
    if (!waiting_) return;
    for (const std::string& folder : stored_waiting_folders(table(), tag_))
      waiting_->add(folder, context_.clock->now());
  }

  void write(const Batch& batch) override {
    has_written_ = true;
    const Batch stored = batch.with_columns(batch.columns_at(writing_->columns.stored_at));
    if (writing_->encoder) {
      writing_->encoder->encode(stored, encoded_);
      return for_each_run(batch, std::bind_front(&FileWriter::append, this));
    }
    std::map<std::string, std::vector<RowIndex>> rows_by_folder;
    for_each_run(batch, [&](const std::string& folder, size_t first, size_t end) {
      std::vector<RowIndex>& rows = rows_by_folder[folder];
      for (; first < end; ++first) rows.push_back(batch.rows()[first]);
    });
    for (auto& [folder, rows] : rows_by_folder)
      parts_.append(folder, stored.select(Selection{std::move(rows)}), writing_->make_bulk_writer);
  }

  void on_watermark(Millis watermark) override { watermark_ = watermark; }

  std::string prepare() override {
    // An INSERT OVERWRITE shows nothing until its input has ended.
    if (writing_->overwrite && watermark_ != end_of_time) return {};
    FileCommit commit{.job_tag = tag_, .parts = parts_.finish_all()};
    if (writing_->overwrite) {
      std::set<std::string> folders;
      for (const SealedPart& part : commit.parts) folders.insert(part.folder());
      if (writing_->named_folder) folders.insert(*writing_->named_folder);
      commit.replaced_folders.assign(folders.begin(), folders.end());
    }
    if (waiting_) mark_partitions(commit);
    return commit.serialize();
  }

  void commit(std::string_view prepared) override {
    const std::vector<std::string> missing = FileCommit::parse(prepared).apply(table());
    if (missing.empty()) return;
    // After a crash, files that were committed may well have been moved away. At any other time, it is a
    // loss.
    const std::string first = table().address() + '/' + missing.front();
    if (has_written_) throw input_error("`{}` was removed before it could be committed", first);
    context_.notify(fmt::format("`{}` of the last checkpoint has been moved or removed", first));
  }

  void discard_uncommitted() override { table().files->discard_drafts(table().path, tag_, Depth::deep); }

private:
  const Location& table() const { return writing_->options.location; }

  void mark_partitions(FileCommit& commit) {
    for (const SealedPart& part : commit.parts) waiting_->add(part.folder(), part.started);
    if (writing_->batch_mode && watermark_ != end_of_time) return;
    waiting_->settle(context_.clock->now(), watermark_, commit);
    if (!resumes_) commit.waiting_folders.reset();
  }

  /// Calls `visit(folder, first, end)` for each run of positions whose rows are of one partition.
  void for_each_run(const Batch& batch, auto visit) const {
    const std::vector<Column> keys = batch.columns_at(writing_->columns.partition_at);
    const std::vector<uint8_t> starts = run_starts(keys, batch.rows());
    for (size_t first = 0; first < batch.size();) {
      const size_t end =
          std::find(starts.begin() + static_cast<ptrdiff_t>(first) + 1, starts.end(), 1) - starts.begin();
      visit(writing_->partitions.folders_of(keys, batch.rows()[first]), first, end);
      first = end;
    }
  }

  /// Appends the encoded records from `first` up to `end`. A file ends with the record that fills it.
  void append(const std::string& folder, size_t first, size_t end) {
    const std::span<const size_t> ends = std::span{encoded_.ends}.first(end).subspan(first);
    for (size_t begin = first == 0 ? 0 : encoded_.ends[first - 1]; begin < ends.back();) {
      const auto filling = std::ranges::lower_bound(ends, begin + parts_.room_in(folder));
      const size_t stop = filling == ends.end() ? ends.back() : *filling;
      parts_.append(folder, std::string_view{encoded_.lines}.substr(begin, stop - begin));
      begin = stop;
    }
  }

  std::shared_ptr<const FileWriting> writing_;
  TaskContext context_;
  std::string tag_;
  PartFiles parts_;
  std::optional<WaitingPartitions> waiting_;
  EncodedRows encoded_;
  Millis watermark_ = start_of_time;
  bool resumes_ = false;
  bool has_written_ = false;
};

}  // namespace

std::unique_ptr<SinkWriter> make_file_writer(std::shared_ptr<const FileWriting> writing,
                                             const TaskContext& context) {
  return std::make_unique<FileWriter>(std::move(writing), context);
}

}  // namespace weir
