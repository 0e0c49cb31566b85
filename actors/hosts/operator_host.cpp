#include "actors/hosts/operator_host.hpp"

namespace weir::actors {

void OperatorHost::receive(Start /*start*/) {
  operator_ = std::get<OperatorNode>(node().task).make_operator(context());
  running_ = true;
}

// No input and no credit arrives during a call, which bounds it. Timers get one turn, before any rows, so
// that neither starves the other.
void OperatorHost::work() {
  if (running_ && !outputs_.wanted()) abandon();
  if (!drain()) return;
  if (take_timer(*operator_)) response_ = operator_->on_timer(now());
  while (drain()) {
    if (!operator_->wants_input()) inputs_.close();
    std::optional<Inputs::Event> event = inputs_.next();
    if (!event) return;
    response_ = std::visit([this](auto& content) { return handle(std::move(content)); }, *event);
  }
}

std::optional<Millis> OperatorHost::deadline() const {
  if (!running_ || outputs_.backed_up()) return std::nullopt;
  return operator_->next_timer();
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

Output OperatorHost::handle(Inputs::Rows rows) {
  return operator_->on_changes(rows.port, std::move(rows.batch));
}

Output OperatorHost::handle(Progress progress) {
  if (progress.watermark > watermark_) {
    watermark_ = progress.watermark;
    co_yield operator_->on_watermark(watermark_);
  }
  if (watermark_ != start_of_time) progress.watermark = operator_->output_watermark(watermark_);
  outputs_.announce(progress);
}

Output OperatorHost::handle(Barrier barrier) {
  co_yield operator_->on_flush();
  outputs_.broadcast(barrier);
  report_barrier();
  running_ = !barrier.stops;
}

Output OperatorHost::handle(End end) {
  if (watermark_ < end_of_time) co_yield operator_->on_watermark(end_of_time);
  co_yield operator_->on_flush();
  co_yield operator_->on_end();
  outputs_.broadcast(end);
  report_end();
  running_ = false;
}

void OperatorHost::abandon() {
  response_ = {};
  inputs_.close();
  report_end();
  running_ = false;
}

}  // namespace weir::actors
