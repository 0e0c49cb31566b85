#include "actors/hosts/sink_host.hpp"

#include <fmt/core.h>

#include "checkpoints/spill.hpp"
#include "weir/joint_sink.hpp"

namespace weir::actors {

void SinkHost::receive(const Start& start) {
  job().await_lease();
  writer_ = std::get<Sink>(node().task).make_writer(context());
  writer_->use_lease(job().await_lease);
  running_ = true;
  const std::optional<CheckpointOptions>& options = job().options.checkpoints;
  if (!options) return;
  if (start.checkpoint) last_barrier_ = start.checkpoint->manifest().number;
  undo_log_.emplace(options->folder, options->job, start.record->tag, plan().partition).start(last_barrier_);
  writer().use_checkpoints(lend(*options, start.record->tag));
}

SinkCheckpoints SinkHost::lend(const CheckpointOptions& options, const std::string& tag) {
  const auto log_undo = [this](std::string_view record) {
    // Reading the record may have taken so long that the log is now a successor's.
    job().await_lease();
    undo_log_->append(record);
    job().await_lease();
  };
  const auto spill = [this, &options, tag](std::string_view bytes) {
    return checkpoints::spill(*options.folder, options.job, last_barrier_ + 1,
                              fmt::format("{}-{}-{}", tag, plan().partition, spills_++), bytes);
  };
  const auto read_spilled = [&options](std::string_view name) {
    return checkpoints::read_spilled(*options.folder, options.job, name);
  };
  return {tag, log_undo, spill, read_spilled};
}

void SinkHost::receive(Tick /*tick*/) {
  const PauseProbe probe = std::exchange(probe_, PauseProbe::none);
  if (!running_) return;
  meter().set_busy(true);
  if (probe == PauseProbe::sent) writer().on_pause();
  if (probe == PauseProbe::overtaken) probe_for_pause();
}

void SinkHost::receive(const Commit& commit) {
  meter().set_busy(true);
  for (; !uncommitted_.empty() && uncommitted_.front().barrier <= commit.barrier; uncommitted_.pop_front()) {
    writer().commit(uncommitted_.front().description);
  }
  if (!commit.joint.empty()) dynamic_cast<JointSinkWriter&>(writer()).commit_all(commit.joint);
  post().report(Committed{});
}

void SinkHost::advance() {
  if (running_ && take_timer(*writer_)) writer().on_timer(now());
  while (running_) {
    const std::optional<Inputs::Event> event = inputs_.next();
    if (!event) return;
    std::visit([this](const auto& content) { handle(content); }, *event);
  }
}

std::optional<Millis> SinkHost::next_step() const { return running_ ? writer_->next_timer() : std::nullopt; }

void SinkHost::handle(const Inputs::Rows& rows) {
  meter().update([&](TaskMetrics& metrics) { metrics.rows_in += rows.batch.size(); });
  writer().write(rows.batch);
  probe_for_pause();
}

void SinkHost::handle(Progress progress) {
  if (progress.watermark <= watermark_) return;
  watermark_ = progress.watermark;
  meter().update([&](TaskMetrics& metrics) { metrics.watermark = watermark_; });
  writer().on_watermark(watermark_);
}

void SinkHost::handle(Barrier barrier) {
  last_barrier_ = barrier.id;
  report_barrier(prepare(barrier.id));
  if (undo_log_) undo_log_->start(barrier.id);
  running_ = !barrier.stops;
}

void SinkHost::handle(End /*end*/) {
  handle(Progress{end_of_time});
  report_end(prepare(last_barrier_ + 1));
  running_ = false;
}

Standing SinkHost::prepare(BarrierId barrier) {
  if (dynamic_cast<JointSinkWriter*>(writer_.get()) != nullptr)
    return {.prepared = writer().prepare(), .commits_jointly = true};
  uncommitted_.push_back({barrier, writer().prepare()});
  return {.prepared = uncommitted_.back().description};
}

SinkWriter& SinkHost::writer() const {
  job().await_lease();
  return *writer_;
}

void SinkHost::probe_for_pause() {
  if (probe_ == PauseProbe::none) post().instruct(id(), Tick{});
  probe_ = probe_ == PauseProbe::none ? PauseProbe::sent : PauseProbe::overtaken;
}

}  // namespace weir::actors
