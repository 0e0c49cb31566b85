#include "sources/kafka/splits.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/number_text.hpp"
#include "core/regex.hpp"

namespace weir::kafka {
namespace {

using Mode = Boundary::Mode;
using Partitions = std::vector<Partition>;

class PartitionEnumerator final : public SplitEnumerator {
public:
  PartitionEnumerator(SourceOptions options, const TaskContext& context)
      : options_{std::move(options)},
        notify_{context.notify},
        client_{RD_KAFKA_CONSUMER, options_.consumer_config()} {}

  std::vector<Split> discover(Round round) override {
    return round == Round::first ? first_round() : later_round();
  }

  // The job itself resumes from the checkpoint, so a failed commit loses nothing.
  void on_checkpoint(std::span<const Split> splits) override {
    if (options_.group.empty() || !options_.commit_at_checkpoints) return;
    Offsets offsets;
    for (const Split& split : splits) {
      if (const auto range = PartitionRange::of(split); range.next >= 0)
        offsets[range.partition] = range.next;
    }
    try {
      if (offsets != committed_) client_.commit(offsets);
      committed_ = std::move(offsets);
    } catch (const Error& error) {
      notify_(error.what());
    }
  }

private:
  // Starts are turned into offsets here, so that "latest" means the same after a restart.
  std::vector<Split> first_round() {
    const Partitions partitions = list_partitions();
    if (partitions.empty()) notify_(fmt::format("no Kafka topic matches `{}`", *options_.topic_pattern));
    const Offsets starts = start_offsets(partitions);
    const Offsets ends = end_offsets(partitions);
    std::vector<Split> splits;
    for (const auto& [partition, start] : starts) {
      const auto end = ends.find(partition);
      splits.push_back(
          PartitionRange{partition, start, end == ends.end() ? PartitionRange::endless : end->second}
              .split());
    }
    return splits;
  }

  // The readers ride out a cluster's restart, and so does this. Even a missing topic may be no more than a
  // broker that has yet to hear of it.
  std::vector<Split> later_round() {
    std::vector<Split> splits;
    try {
      for (const Partition& partition : list_partitions()) {
        splits.push_back(PartitionRange{partition}.split());
      }
    } catch (const Error& error) {
      notify_(error.what());
    }
    return splits;
  }

  std::vector<std::string> list_topics() const {
    if (!options_.topic_pattern) return options_.topics;
    Regex pattern{*options_.topic_pattern};
    std::vector<std::string> topics = client_.topic_names();
    std::erase_if(topics, [&](const std::string& name) { return !pattern.matches(name); });
    return topics;
  }

  Partitions list_partitions() const {
    Partitions partitions;
    for (const std::string& topic : list_topics()) {
      std::ranges::move(client_.partitions_of(topic), std::back_inserter(partitions));
    }
    return partitions;
  }

  Offsets start_offsets(const Partitions& partitions) const {
    if (options_.start.mode == Mode::group) return group_starts(partitions);
    Offsets starts = offsets_of(options_.start, partitions);
    if (options_.start.mode == Mode::specific) {
      if (!options_.group.empty()) starts.merge(client_.committed(partitions));
      starts.merge(client_.offsets_at(partitions, Client::earliest));
    }
    return starts;
  }

  Offsets group_starts(const Partitions& partitions) const {
    Offsets starts = client_.committed(partitions);
    if (const auto reset = options_.offset_reset()) starts.merge(client_.offsets_at(partitions, *reset));
    for (const Partition& partition : partitions) {
      if (starts.contains(partition)) continue;
      throw input_error("the group `{}` has no committed offset for topic `{}`, partition {}", options_.group,
                        partition.topic, partition.index)
          .hint(
              "set 'properties.auto.offset.reset' to 'earliest' or 'latest', or choose a "
              "'scan.startup.mode'");
    }
    return starts;
  }

  Offsets end_offsets(const Partitions& partitions) const {
    Offsets ends = offsets_of(options_.end, partitions);
    for (const Partition& partition : partitions) {
      if (!options_.bounded() || ends.contains(partition)) continue;
      if (options_.end.mode == Mode::specific) {
        throw input_error("`scan.bounded.specific-offsets` lacks partition {}", partition.index);
      }
      ends[partition] = 0;  // The group has read nothing of it.
    }
    return ends;
  }

  Offsets offsets_of(const Boundary& boundary, const Partitions& partitions) const {
    switch (boundary.mode) {
      case Mode::earliest: return client_.offsets_at(partitions, Client::earliest);
      case Mode::latest: return client_.offsets_at(partitions, Client::latest);
      case Mode::group: return client_.committed(partitions);
      case Mode::timestamp: return offsets_at_time(*boundary.timestamp, partitions);
      case Mode::specific: return specific_offsets(boundary, partitions);
      default: return {};
    }
  }

  Offsets offsets_at_time(Millis time, const Partitions& partitions) const {
    // Asked for first, so that a record which arrives between the two questions is not skipped.
    Offsets latest = client_.offsets_at(partitions, Client::latest);
    Offsets offsets = client_.offsets_at(partitions, time);
    offsets.merge(latest);
    return offsets;
  }

  Offsets specific_offsets(const Boundary& boundary, const Partitions& partitions) const {
    Offsets offsets;
    for (const auto& [index, offset] : boundary.offsets) {
      if (index >= std::ssize(partitions)) {
        throw input_error("topic `{}` has no partition {}", options_.topics.front(), index);
      }
      offsets[partitions[index]] = offset;
    }
    return offsets;
  }

  SourceOptions options_;
  std::function<void(std::string)> notify_;
  Client client_;
  Offsets committed_;
};

}  // namespace

PartitionRange PartitionRange::of(const Split& split) {
  const auto number = [](const std::string& text) { return parse_integer(text).value(); };
  const size_t dash = split.name.rfind('-');
  const size_t dots = split.position.find("..");
  return {.partition = Partition{split.name.substr(0, dash),
                                 static_cast<int32_t>(number(split.name.substr(dash + 1)))},
          .next = number(split.position.substr(0, dots)),
          .end = number(split.position.substr(dots + 2))};
}

Split PartitionRange::split() const {
  return {fmt::format("{}-{}", partition.topic, partition.index), fmt::format("{}..{}", next, end)};
}

std::unique_ptr<SplitEnumerator> make_enumerator(const SourceOptions& options, const TaskContext& context) {
  return std::make_unique<PartitionEnumerator>(options, context);
}

}  // namespace weir::kafka
