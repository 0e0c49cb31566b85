#include "actors/hosts/source_host.hpp"

#include "core/errors.hpp"

namespace weir::actors {
namespace {

/// Enough to keep every thread busy while one chunk waits for its turn, within a bound on memory.
size_t chunks_ahead(int threads) { return std::min(2 * threads, 24); }

std::variant<Batch, Error> try_decoding(const std::function<Batch()>& decode) {
  try {
    return decode ? decode() : Batch{};
  } catch (...) {
    return current_error();
  }
}

}  // namespace

void SourceHost::receive(const Start& /*start*/) {
  const auto& source = std::get<SourceNode>(node().task);
  reader_ = source.source.make_reader(context());
  if (source.make_transform) transform_ = source.make_transform(context());
  splits_.emplace(source, node().name, plan().partition == 0, *reader_);
}

void SourceHost::receive(Splits splits) {
  if (!splits_) return;
  splits_->add(std::move(splits));
  last_activity_ = now();
  next_time_report_ = earlier(next_time_report_, last_activity_ + patience);
}

void SourceHost::receive(Decoded decoded) { decoding_.fill(decoded.ticket, std::move(decoded.result)); }

// Chunks that are still being decoded fall after the barrier, and a stop drops them unread.
void SourceHost::receive(Barrier barrier) {
  if (!splits_) return;
  outputs_.broadcast(barrier);
  report_barrier(splits_->take_standing());
  if (barrier.stops) stop_reading();
}

void SourceHost::advance() {
  if (!splits_) return;
  if (take_timer(*reader_)) reader_->on_timer(now());
  pass_on_decoded();
  if (splits_->exhausted() || !outputs_.wanted()) {
    outputs_.broadcast(End{});
    report_end(splits_->take_standing());
    stop_reading();
    return;
  }
  fetch_ahead();
  announce_progress();
  report_split_times();
}

std::optional<Millis> SourceHost::next_step() const {
  if (!splits_ || !starved_) return std::nullopt;
  const auto& watermarks = splits_->watermarks();
  if (!watermarks) return reader_->next_timer();
  return earlier(reader_->next_timer(), earlier(watermarks->deadline(), next_time_report_));
}

void SourceHost::survey(TaskMetrics& metrics) const {
  if (splits_) splits_->survey(metrics);
}

void SourceHost::pass_on_decoded() {
  while (decoding_.ready() && !outputs_.backed_up()) {
    auto [fetched, result] = decoding_.take();
    if (auto* error = std::get_if<Error>(&result)) throw std::move(*error);
    Batch rows = std::get<Batch>(std::move(result));
    if (transform_ && !rows.empty()) rows = transform_(rows);
    outputs_.emit(splits_->pass_on(std::move(fetched), std::move(rows)));
    announce_progress();
    last_activity_ = now();
    next_time_report_ = earlier(next_time_report_, last_activity_ + patience);
  }
}

void SourceHost::fetch_ahead() {
  starved_ = false;
  while (decoding_.size() < chunks_ahead(job().threads)) {
    std::optional<SplitSet::Fetched> fetched = splits_->fetch(now());
    starved_ = !fetched;
    if (starved_) return;
    decode(std::move(*fetched));
  }
}

void SourceHost::decode(SplitSet::Fetched fetched) {
  std::function<Batch()> decode = std::exchange(fetched.chunk.decode, nullptr);
  const uint64_t ticket = decoding_.reserve(std::move(fetched));
  // An error waits for its turn like rows do, so that the first bad record is the one reported.
  post().decode_aside(id(), [ticket, decode = std::move(decode), meter = job().meter, task = id()] {
    Stopwatch stopwatch;
    stopwatch.set_running(true);
    Decoded decoded{ticket, try_decoding(decode)};
    meter->task(task).update([&](TaskMetrics& metrics) { metrics.busy_seconds += stopwatch.seconds(); });
    return decoded;
  });
}

void SourceHost::announce_progress() {
  if (const auto& watermarks = splits_->watermarks()) outputs_.announce(watermarks->progress());
}

// Reports go on until one has seen the last activity grow old, and then cease: an idle job sleeps.
void SourceHost::report_split_times() {
  const auto& watermarks = splits_->watermarks();
  if (!watermarks || !next_time_report_ || *next_time_report_ > now()) return;
  const Millis long_ago = now() - patience;
  post().report(SplitTimes{id(), watermarks->furthest(), watermarks->laggard_silent_since(long_ago)});
  next_time_report_.reset();
  if (last_activity_ > long_ago - patience) next_time_report_ = now() + patience;
}

void SourceHost::stop_reading() {
  splits_.reset();
  reader_.reset();
}

}  // namespace weir::actors
