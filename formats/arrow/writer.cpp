#include "formats/arrow/writer.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "formats/arrow/module.hpp"

namespace weir::columnar {
namespace {

/// What the writers of one sink share.
struct Writing {
  Type row;
  WriteOptions options;
  ExportRules rules;
};

/// Gathers rows before it hands them to Arrow. So small batches cost little, and so does a small file:
/// Arrow's writer, which takes much memory, lives only while it is finished.
class ArrowWriter final : public BulkWriter {
public:
  explicit ArrowWriter(std::shared_ptr<const Writing> writing)
      : writing_{std::move(writing)},
        gathered_{{"", writing_->row},
                  "",
                  writing_->rules,
                  writing_->rules.marks ? &*writing_->rules.marks : nullptr} {}

  void write(const Batch& inserts, std::string& out) override {
    constexpr int64_t enough_bytes = 1 << 20;
    gathered_.append(inserts);
    if (std::cmp_less(gathered_.bytes(), std::min(enough_bytes, writing_->options.group_bytes))) return;
    hand_over();
    out += std::exchange(ready_, {});
  }

  void finish(std::string& out) override {
    if (writer_ == nullptr || !gathered_.empty()) hand_over();
    check(arrow_module().finish_writer(writer_.get(), &failure_));
    out += std::exchange(ready_, {});
  }

  size_t held_bytes() const override { return gathered_.bytes() + handed_bytes_; }

private:
  static bool append(void* context, const char* bytes, int64_t size) noexcept {
    try {
      static_cast<std::string*>(context)->append(bytes, size);
      return true;
    } catch (const std::exception&) {
      return false;
    }
  }

  void hand_over() {
    if (writer_ == nullptr) {
      writer_.reset(
          arrow_module().open_writer(&writing_->options, gathered_.schema(), {&ready_, append}, &failure_));
      check(writer_ != nullptr);
    }
    check(arrow_module().write_batch(writer_.get(), gathered_.array(), &failure_));
    // Bytes come out when a group of rows ends.
    handed_bytes_ = (ready_.empty() ? handed_bytes_ : 0) + gathered_.bytes();
    gathered_.clear();
  }

  void check(bool succeeded) const {
    if (!succeeded) throw input_error("cannot write {}: {}", writing_->rules.format, failure_.message.data());
  }

  std::shared_ptr<const Writing> writing_;
  ArrayExport gathered_;
  Failure failure_;
  std::string ready_;
  size_t handed_bytes_ = 0;
  std::unique_ptr<Writer, void (*)(Writer*)> writer_{nullptr, arrow_module().close_writer};
};

}  // namespace

BulkWriterFactory arrow_writing(const Schema& columns, const WriteOptions& options, ExportRules rules) {
  const auto writing =
      std::make_shared<const Writing>(Writing{Type::row(columns), options, std::move(rules)});
  BulkWriterFactory make = [writing] { return std::make_unique<ArrowWriter>(writing); };
  make();
  return make;
}

}  // namespace weir::columnar
