#include "actors/flow/outputs.hpp"

#include <algorithm>
#include <cassert>
#include <functional>

#include "actors/wire/batch_codec.hpp"
#include "core/pieces.hpp"

namespace weir::actors {
namespace {

/// Charged for each batch, so that a barrier never queues behind thousands of tiny ones.
constexpr size_t batch_overhead_bytes = size_t{16} << 10U;

/// Columns computed from a batch have room for its unselected rows too, so at some point a copy is cheaper.
bool is_sparse(const Batch& batch) { return size_t{batch.size()} * 16 < batch.rows().bound(); }

/// Within a process, a batch costs what it keeps alive, of which each of its pieces bears a share.
Changes to_share(const Batch& piece, const Batch& whole) {
  Batch sent = is_sparse(whole) ? piece.compact() : piece;
  const size_t cost = sent.retained_bytes() * sent.size() / (is_sparse(whole) ? sent : whole).size();
  return {std::move(sent), cost + batch_overhead_bytes};
}

/// On the wire it costs its own bytes. Those can be far more, if many rows point at one long string.
void send_copy(const Batch& batch, OutputChannel& channel) {
  const size_t size = wire::estimate_size(batch);
  if (size <= OutputChannel::window_bytes || batch.size() <= 2)
    return channel.push(Changes{batch, size + batch_overhead_bytes});
  const Batch half = next_piece(batch, 0, batch.size() / 2);
  send_copy(half, channel);
  send_copy(batch.slice(half.size(), batch.size()), channel);
}

[[maybe_unused]] bool is_well_formed(const Batch& batch) {
  const auto covers_rows = [&](const Column& column) {
    return column.is_constant() || column.size() >= batch.rows().bound();
  };
  const auto descends = [](const WatermarkMark& mark, const WatermarkMark& next) {
    return next.row < mark.row || next.watermark < mark.watermark;
  };
  const std::vector<RowIndex> rows = batch.rows().to_vector();
  return std::ranges::all_of(batch.columns(), covers_rows) &&
         std::ranges::adjacent_find(rows, std::greater_equal{}) == rows.end() &&
         std::ranges::adjacent_find(batch.marks(), descends) == batch.marks().end();
}

}  // namespace

Outputs::Outputs(std::vector<OutputEdge> edges, RowIndex max_rows, Post& post, TaskMeter& meter)
    : edges_{std::move(edges)}, max_rows_{max_rows}, meter_{meter} {
  for (const OutputEdge& edge : edges_) {
    for (const Link receiver : edge.receivers) channels_.emplace_back(receiver, post, edge.receivers.size());
  }
}

void Outputs::emit(const Batch& batch) {
  if (batch.empty()) return;
  assert(is_well_formed(batch));
  meter_.update([&](TaskMetrics& metrics) { metrics.rows_out += batch.size(); });
  std::span<OutputChannel> rest = channels_;
  for (const OutputEdge& edge : edges_) {
    const std::span<OutputChannel> channels = rest.first(edge.receivers.size());
    rest = rest.subspan(channels.size());
    if (edge.key) {
      shuffle(batch, *edge.key, channels);
    } else {
      send(batch, channels);
    }
  }
  meter_backpressure();
}

void Outputs::announce(Progress progress) {
  const Progress before = announced_;
  if (progress.watermark > announced_.watermark || (announced_.idle && !progress.idle)) {
    announced_ = {std::max(progress.watermark, announced_.watermark), false};
    broadcast(Watermark{announced_.watermark});
  }
  if (progress.idle && !std::exchange(announced_.idle, true)) broadcast(Idle{});
  if (announced_ == before) return;
  meter_.update([this](TaskMetrics& metrics) {
    metrics.watermark = announced_.watermark;
    metrics.idle = announced_.idle;
  });
}

void Outputs::broadcast(const Element& element) {
  for (OutputChannel& channel : channels_) channel.push(element);
}

void Outputs::receive(OnChannel<Credit> credit) {
  channels_[credit.slot].grant(credit.content);
  meter_backpressure();
}

void Outputs::receive(OnChannel<Unwanted> unwanted) {
  channels_[unwanted.slot].close();
  meter_backpressure();
}

bool Outputs::backed_up() const { return std::ranges::any_of(channels_, &OutputChannel::backed_up); }

bool Outputs::wanted() const { return !std::ranges::all_of(channels_, &OutputChannel::closed); }

void Outputs::meter_backpressure() {
  const bool is_backed_up = backed_up();
  if (std::exchange(was_backed_up_, is_backed_up) != is_backed_up) meter_.set_backpressured(is_backed_up);
}

void Outputs::shuffle(const Batch& batch, std::span<const int> key, std::span<OutputChannel> channels) {
  const auto parallelism = static_cast<int>(channels.size());
  hash_rows(batch.columns_at(key), batch.rows(), hashes_);

  std::vector<std::vector<RowIndex>> shares(channels.size());
  for (std::vector<RowIndex>& share : shares) {
    share.reserve(std::min<size_t>(batch.size(), 2 * batch.size() / channels.size()));
  }
  auto hash = hashes_.begin();
  for (const RowIndex row : batch.rows()) shares[partition_of(*hash++, parallelism)].push_back(row);

  for (size_t partition = 0; partition < channels.size(); ++partition) {
    if (shares[partition].empty()) continue;
    send(batch.select(Selection{std::move(shares[partition])}), channels.subspan(partition, 1));
  }
}

void Outputs::send(const Batch& batch, std::span<OutputChannel> channels) const {
  for (RowIndex position = 0; position < batch.size();) {
    Batch piece = next_piece(batch, position, max_rows_);
    position += piece.size();
    std::optional<Changes> shared;
    for (OutputChannel& channel : channels) {
      if (channel.is_far()) {
        send_copy(piece, channel);
      } else {
        channel.push(shared ? *shared : shared.emplace(to_share(piece, batch)));
      }
    }
  }
}

}  // namespace weir::actors
