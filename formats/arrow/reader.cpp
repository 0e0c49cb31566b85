#include "formats/arrow/reader.hpp"

#include <algorithm>
#include <exception>

#include "core/errors.hpp"
#include "formats/arrow/import.hpp"
#include "formats/arrow/module.hpp"

namespace weir::columnar {
namespace {

/// What the readers of one scan share.
struct Scan {
  FileKind kind;
  Type row;
  FieldUse use;
  ImportRules rules;
};

/// Lends a file's bytes to calls of the module, and carries across it the exception of a failed read.
class Calls {
public:
  Calls(const BulkInput& input, FileKind kind) : input_{&input}, kind_{kind} {}

  ByteSource source() { return {this, read, static_cast<int64_t>(input_->size)}; }
  Failure* failure() { return &failure_; }

  template <class Result>
  Result checked(Result result) const {
    if (result != Result{}) return result;
    if (read_error_) std::rethrow_exception(read_error_);
    throw input_error("this is not a sound {} file: {}", kind_ == FileKind::parquet ? "Parquet" : "ORC",
                      failure_.message.data());
  }

private:
  static bool read(void* context, int64_t offset, int64_t size, char* to) noexcept {
    auto& calls = *static_cast<Calls*>(context);
    try {
      if (size > 0) calls.input_->read(offset, {to, static_cast<size_t>(size)});
      return true;
    } catch (...) {
      calls.read_error_ = std::current_exception();
      return false;
    }
  }

  const BulkInput* input_;
  FileKind kind_;
  Failure failure_;
  std::exception_ptr read_error_;
};

class GroupCursor {
public:
  GroupCursor(const Scan& scan, const BulkInput& input, const File& file, const GroupRequest& request)
      : scan_{&scan},
        calls_{input, scan.kind},
        cursor_{calls_.checked(arrow_module().open_group(&file, calls_.source(), &request, calls_.failure())),
                arrow_module().close_group} {}

  Batch next() {
    ArrayBatch batch{};
    calls_.checked(arrow_module().read_batch(cursor_.get(), &batch, calls_.failure()));
    if (!binding_) binding_ = bind(*batch.schema, scan_->row, scan_->use).root;
    return import_batch(*batch.array, *binding_, scan_->row, scan_->rules);
  }

private:
  const Scan* scan_;
  Calls calls_;
  std::unique_ptr<Cursor, void (*)(Cursor*)> cursor_;
  /// With the schema of the batches, which hold only what was asked for.
  std::optional<Binding> binding_;
};

/// Large enough to be worth a message, and small since several are decoded ahead.
RowGroup batched(GroupSize size) {
  constexpr int64_t most_rows = 65'536;
  constexpr int64_t most_bytes = 2 << 20;
  if (size.rows < 0) throw input_error("the file's footer is damaged");
  const int64_t row_bytes = std::max<int64_t>(size.bytes / std::max<int64_t>(size.rows, 1), 1);
  return {static_cast<uint64_t>(size.rows),
          static_cast<RowIndex>(std::clamp<int64_t>(most_bytes / row_bytes, 1, most_rows))};
}

class ArrowReader final : public BulkReader {
public:
  ArrowReader(std::shared_ptr<const Scan> scan, BulkInput input)
      : scan_{std::move(scan)}, input_{std::move(input)} {
    Calls calls{input_, scan_->kind};
    FileLayout layout{};
    file_.reset(
        calls.checked(arrow_module().open_file(scan_->kind, calls.source(), &layout, calls.failure())));
    for (const GroupSize& size : std::span{layout.groups, layout.group_count})
      groups_.push_back(batched(size));
    if (!groups_.empty()) require_some_column(*layout.schema, scan_->row);
    binding_ = bind(*layout.schema, scan_->row, scan_->use);
  }

  std::span<const RowGroup> groups() const override { return groups_; }

  RowGroupCursor open_group(size_t index) const override {
    if (binding_.leaves.empty()) return rows_of_nulls(groups_[index]);
    const GroupRequest request{static_cast<int>(index), groups_[index].batch_rows, binding_.leaves.data(),
                               binding_.leaves.size(), binding_.needs_nanoseconds};
    return std::bind_front(&GroupCursor::next,
                           std::make_shared<GroupCursor>(*scan_, input_, *file_, request));
  }

private:
  /// For a query that only counts, the footer says enough.
  RowGroupCursor rows_of_nulls(RowGroup left) const {
    return [this, left]() mutable {
      const uint64_t rows = std::min<uint64_t>(left.rows, left.batch_rows);
      left.rows -= rows;
      return import_batch({.length = static_cast<int64_t>(rows)}, binding_.root, scan_->row, scan_->rules);
    };
  }

  std::shared_ptr<const Scan> scan_;
  BulkInput input_;
  std::unique_ptr<File, void (*)(File*)> file_{nullptr, arrow_module().close_file};
  std::vector<RowGroup> groups_;
  FileBinding binding_;
};

}  // namespace

BulkFormat::Reading arrow_reading(FileKind kind, const Schema& columns, const TimeZone& zone) {
  arrow_module();
  return [kind, row = Type::row(columns), zone](const ScanRequest& request) -> BulkReaderFactory {
    const auto scan =
        std::make_shared<const Scan>(Scan{kind, row, request.columns, {zone, request.overflow_is_null}});
    return [scan](BulkInput input) { return std::make_unique<ArrowReader>(scan, std::move(input)); };
  };
}

}  // namespace weir::columnar
