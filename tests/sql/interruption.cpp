#include "tests/sql/interruption.hpp"

#include <mutex>

#include "core/pieces.hpp"
#include "sinks/filesystem/filesystem.hpp"
#include "sources/filesystem/filesystem.hpp"

namespace weir::test {
namespace {

/// Stops a session once each of its readers has come to rest.
class Interruption {
public:
  Interruption(Session& session, std::string folder, Cut cut)
      : session_{&session}, folder_{std::move(folder)}, cut_{std::move(cut)} {}

  const std::string& folder() const { return folder_; }

  std::optional<RowIndex> cut(RowIndex rows) {
    const std::scoped_lock lock{mutex_};
    return cut_ ? std::optional{cut_(rows)} : std::nullopt;
  }

  void add_busy(int readers) {
    const std::scoped_lock lock{mutex_};
    busy_ += readers;
    if (busy_ == 0 && cut_) session_->stop();
  }

private:
  Session* session_;
  std::string folder_;
  Cut cut_;
  std::mutex mutex_;
  int busy_ = 0;
};

class RowReader final : public SourceReader {
public:
  RowReader(std::unique_ptr<SourceReader> files, std::shared_ptr<Interruption> interruption)
      : files_{std::move(files)}, interruption_{std::move(interruption)} {
    interruption_->add_busy(1);
  }
  ~RowReader() override { rest(); }

  std::unique_ptr<SplitReader> open(const Split& split) override {
    const std::unique_ptr<SplitReader> file = files_->open({interruption_->folder() + split.name});
    std::vector<Batch> rows;
    for (bool ended = false; !ended;) {
      const Chunk chunk = file->fetch().value();
      ended = chunk.ends_split;
      const Batch batch = chunk.decode ? chunk.decode() : Batch{};
      for (RowIndex at = 0; at < batch.size(); at += rows.back().size())
        rows.push_back(next_piece(batch, at, 1));
    }
    return std::make_unique<Rows>(*this, std::move(rows),
                                  split.position.empty() ? 0 : std::stoul(split.position));
  }

private:
  class Rows final : public SplitReader {
  public:
    Rows(RowReader& reader, std::vector<Batch> rows, size_t next)
        : reader_{&reader}, rows_{std::move(rows)}, next_{next} {
      const auto left = static_cast<RowIndex>(rows_.size() - next_);
      if (const auto cut = reader.interruption_->cut(left)) pause_at_ = next_ + *cut;
    }

    std::optional<Chunk> fetch() override {
      if (next_ == pause_at_) return pause();
      if (next_ == rows_.size()) return Chunk{.ends_split = true};
      const Batch& row = rows_[next_++];
      return Chunk{[row] { return row; }, std::to_string(next_)};
    }
    bool caught_up() const override { return false; }

  private:
    // A stop drops the chunks that were fetched ahead, so those had better be empty.
    std::optional<Chunk> pause() {
      constexpr int more_than_fetched_ahead = 32;
      if (empty_chunks_++ < more_than_fetched_ahead) return Chunk{.position = std::to_string(next_)};
      reader_->rest();
      return std::nullopt;
    }

    RowReader* reader_;
    std::vector<Batch> rows_;
    size_t next_;
    std::optional<size_t> pause_at_;
    int empty_chunks_ = 0;
  };

  void rest() {
    if (!std::exchange(rests_, true)) interruption_->add_busy(-1);
  }

  std::unique_ptr<SourceReader> files_;
  std::shared_ptr<Interruption> interruption_;
  bool rests_ = false;
};

class RelativeNames final : public SplitEnumerator {
public:
  RelativeNames(std::unique_ptr<SplitEnumerator> files, std::string folder)
      : files_{std::move(files)}, folder_{std::move(folder)} {}

  std::vector<Split> discover(Round round) override {
    std::vector<Split> splits = files_->discover(round);
    for (Split& split : splits) split.name.erase(0, folder_.size());
    return splits;
  }

private:
  std::unique_ptr<SplitEnumerator> files_;
  std::string folder_;
};

Source in_rows(const Source& files, const std::shared_ptr<Interruption>& interruption) {
  Source rows = files;
  rows.make_enumerator = [=](const TaskContext& context) {
    return std::make_unique<RelativeNames>(files.make_enumerator(context), interruption->folder());
  };
  rows.make_reader = [=](const TaskContext& context) {
    return std::make_unique<RowReader>(files.make_reader(context), interruption);
  };
  return rows;
}

}  // namespace

SqlResult run_in_rows(std::string script, const SqlSettings& settings, const std::string& folder,
                      const Cut& cut) {
  return run_sql(std::move(script), settings, {}, [&](Session& session) {
    const auto interruption = std::make_shared<Interruption>(session, folder, cut);
    const auto source = [interruption](const TableSpec& table) {
      TableSource files = filesystem_source(table);
      files.scan = [=, scan = files.scan](const ScanRequest& request) {
        return in_rows(scan(request), interruption);
      };
      return files;
    };
    session.add_connector({"filesystem", source, filesystem_sink});
  });
}

}  // namespace weir::test
