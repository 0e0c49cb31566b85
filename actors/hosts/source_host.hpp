#pragma once

#include <memory>
#include <optional>

#include "actors/flow/outputs.hpp"
#include "actors/hosts/host.hpp"
#include "actors/hosts/reorder_buffer.hpp"
#include "actors/hosts/split_set.hpp"

namespace weir::actors {

/// Runs one source reader. It fetches a few chunks ahead, has them decoded on all threads, and sends
/// their rows on in order.
class SourceHost final : public Host {
public:
  /// How long a split must be silent before it is blamed for a stuck watermark.
  static constexpr Millis patience = 5000;

  using Host::Host;
  using Host::receive;

  void receive(const Start& start);
  void receive(Splits splits);
  void receive(Decoded decoded);
  void receive(Barrier barrier);
  template <class Content>
  void receive(OnChannel<Content> feedback) {
    outputs_.receive(feedback);
  }

private:
  void advance() override;
  std::optional<Millis> next_step() const override;
  void survey(TaskMetrics& metrics) const override;

  void pass_on_decoded();
  void fetch_ahead();
  void decode(SplitSet::Fetched fetched);
  void announce_progress();
  void report_split_times();
  void stop_reading();

  Outputs outputs_{plan().outputs, job().options.max_rows, post(), meter()};
  /// Both are set from the start until nothing more is to be read.
  std::unique_ptr<SourceReader> reader_;
  std::optional<SplitSet> splits_;
  BatchTransform transform_;
  ReorderBuffer<SplitSet::Fetched, decltype(Decoded::result)> decoding_;
  /// Whether the last fetch gave nothing. If it gave a chunk, that chunk's progress will bring more work.
  bool starved_ = false;
  Millis last_activity_ = start_of_time;
  std::optional<Millis> next_time_report_;
};

}  // namespace weir::actors
