#pragma once

#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "sinks/kafka/options.hpp"
#include "sinks/kafka/record_encoder.hpp"

/// A topic cannot be asked for a key's row, as other keyed stores are before each first write. So a writer
/// logs only the keys, and where the topic ended before it wrote them. After a crash, the topic is read up to
/// there.
namespace weir::kafka {

/// Makes undo records. Their bytes are part of the checkpoint format.
class UndoRecorder {
public:
  UndoRecorder(const SinkOptions& options, const RecordEncoding& encoding);

  /// Of keys that have not been written since the last barrier, before which the brokers have everything.
  std::string record_of(const Batch& changes);
  void on_barrier() { ends_.clear(); }

private:
  const Offsets& ends_of(std::string_view topic);

  RecordEncoder encoder_;
  Client client_;
  /// At some time since the barrier.
  std::map<std::string, Offsets, std::less<>> ends_;
};

/// Writes anew the last record that each key had before it was logged, or a tombstone if it had none.
class Undoer {
public:
  /// The newest first.
  void add(std::string_view record);
  /// Reads each topic that a record names from its start.
  void put_back(const SinkOptions& options, const TaskContext& context);

private:
  struct Prior {
    /// Into `LoggedTopic::ends`.
    size_t logged_at = 0;
    /// As `append_record` makes it. Empty if none has been found.
    std::string record;
    int32_t partition = 0;
    Millis timestamp = 0;
  };
  struct LoggedTopic {
    std::vector<Offsets> ends;
    std::unordered_map<std::string, Prior> keys;
  };

  static void find_priors(const Client& client, const Partition& partition, LoggedTopic& topic);

  std::map<std::string, LoggedTopic> topics_;
};

}  // namespace weir::kafka
