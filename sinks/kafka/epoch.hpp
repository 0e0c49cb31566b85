#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "clients/kafka/producer.hpp"
#include "weir/sink.hpp"

/// How records wait for their transaction. All these bytes are part of the checkpoint format.
namespace weir::kafka {

/// The records of one transaction: those of one writer between two barriers, or a part if they are many.
struct Epoch {
  int64_t writer;
  /// Counts the writer's epochs, from 1.
  int64_t number;
  /// Made by `append_record`.
  std::string_view records;

  std::string serialize() const;
};

void append_record(std::string& records, const OutgoingRecord& record);
void for_each_record(std::string_view records, const std::function<void(const OutgoingRecord&)>& take);

/// What a writer gives its checkpoint: the names of the epochs that it has spilled, and the bytes of a last
/// one. Either may be empty.
std::string describe_epochs(std::span<const std::string> spilled, std::string_view last);
/// Has one epoch in memory at a time.
void for_each_epoch(std::string_view description, const SinkCheckpoints& checkpoints,
                    const std::function<void(const Epoch&)>& take);

}  // namespace weir::kafka
