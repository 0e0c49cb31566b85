#include "actors/hosts/operator_host.hpp"

namespace weir::actors {
namespace {

/// Keeps the disk busy, within a bound on memory.
constexpr int most_blocks_on_way = 8;

}  // namespace

void OperatorHost::receive(const Start& start) {
  const auto& step = std::get<OperatorNode>(node().task);
  operator_ = step.make_operator(context());
  running_ = true;
  if (start.record && start.checkpoint) resume(*start.record, *start.checkpoint);
  if (step.time_to_live) expiry_.emplace(*step.time_to_live, state(), now());
}

void OperatorHost::resume(const checkpoints::NodeRecord& record, const checkpoints::Checkpoint& checkpoint) {
  if (record.finished) {
    outputs_.broadcast(End{});
    return abandon();
  }
  checkpoint.restore(record, {plan().partition, node().parallelism}, state());
  response_ = handle(Progress{record.watermark});
}

// No input and no credit arrives during a call, which bounds it. Timers and expiry get one turn, before any
// rows, so that none starves another.
void OperatorHost::advance() {
  if (running_ && !outputs_.wanted()) abandon();
  if (drain() && take_timer(*operator_)) response_ = operator_->on_timer(now());
  if (drain() && expiry_ && expiry_->deadline() <= now()) response_ = expire_state();
  while (drain()) {
    if (!operator_->wants_input()) inputs_.close();
    std::optional<Inputs::Event> event = inputs_.next();
    if (!event) break;
    response_ = std::visit([this](auto& content) { return handle(std::move(content)); }, *event);
  }
  save_state();
  const uint64_t limit = *job().options.memory_limit;
  if (job().memory->finds_too_much(limit, now())) post().report(OverMemoryLimit{limit});
}

std::optional<Millis> OperatorHost::next_step() const {
  if (!running_ || outputs_.backed_up()) return std::nullopt;
  return earlier(operator_->next_timer(), expiry_ ? std::optional{expiry_->deadline()} : std::nullopt);
}

// The operator may be halfway through a response: an entry that it holds was saved when it asked for it.
void OperatorHost::save_state() {
  while (saving_ && blocks_on_way_ < most_blocks_on_way) {
    if (std::optional<StateBlock> block = state().next_block()) {
      post().report(Saved{id(), std::move(*block)});
      ++blocks_on_way_;
    } else {
      report_barrier(*std::exchange(saving_, std::nullopt));
    }
  }
  if (!saving_ && std::exchange(end_unreported_, false)) report_end();
}

Output OperatorHost::expire_state() {
  co_yield operator_->on_flush();
  expiry_->sweep(now());
}

/// Whether the operator is ready for another event.
bool OperatorHost::drain() {
  while (running_ && !outputs_.backed_up()) {
    const std::optional<Batch> batch = response_.next();
    if (!batch) return running_;
    outputs_.emit(*batch);
  }
  return false;
}

void OperatorHost::tell_input_watermarks() {
  for (const Port port : {Port::left, Port::right}) {
    const Millis watermark = inputs_.slowest_on(port);
    if (watermark > std::exchange(input_watermarks_[static_cast<size_t>(port)], watermark))
      operator_->on_input_watermark(port, watermark);
  }
}

Output OperatorHost::handle(Inputs::Rows rows) {
  tell_input_watermarks();
  meter().update([&](TaskMetrics& metrics) { metrics.rows_in += rows.batch.size(); });
  return operator_->on_changes(rows.port, std::move(rows.batch));
}

Output OperatorHost::handle(Progress progress) {
  if (progress.watermark > watermark_) {
    watermark_ = progress.watermark;
    tell_input_watermarks();
    co_yield operator_->on_watermark(watermark_);
  }
  if (watermark_ != start_of_time) progress.watermark = operator_->output_watermark(watermark_);
  outputs_.announce(progress);
}

// A drain leaves `watermark_` as it is, or a job that resumed would find every row late.
Output OperatorHost::handle(Barrier barrier) {
  if (barrier.drains && watermark_ < end_of_time) co_yield operator_->on_watermark(end_of_time);
  co_yield operator_->on_flush();
  outputs_.broadcast(barrier);
  if (job().options.checkpoints) state().begin_snapshot();
  saving_ = Standing{.watermark = watermark_};
  running_ = !barrier.stops;
}

Output OperatorHost::handle(End /*end*/) {
  take_survey();
  if (watermark_ < end_of_time) co_yield operator_->on_watermark(end_of_time);
  co_yield operator_->on_flush();
  co_yield operator_->on_end();
  outputs_.broadcast(End{});
  end();
}

void OperatorHost::abandon() {
  response_ = {};
  inputs_.close();
  end();
}

void OperatorHost::end() {
  end_unreported_ = true;
  running_ = false;
}

}  // namespace weir::actors
