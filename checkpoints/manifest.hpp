#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "weir/values.hpp"

/// What a checkpoint holds beside the blocks of state. Every member is part of the format.
namespace weir::checkpoints {

struct SplitRecord {
  std::string name;
  std::string position;
  /// The highest that its rows have asked for.
  Millis watermark = start_of_time;
  bool finished = false;
};

struct BlockPlace {
  /// The one that saved the block.
  int32_t partition = 0;
  uint64_t offset = 0;
};

/// All partitions of a source, a stateful operator or a sink.
struct NodeRecord {
  enum class Kind : uint8_t { source, state, sink, sink_of_updates };

  Kind kind = Kind::source;
  std::string name;
  /// As in `Identity`.
  uint64_t definition = 0;
  uint64_t filters = 0;
  /// Of an operator's tables.
  uint64_t layout = 0;
  int32_t parallelism = 1;
  /// Of an operator's inputs, or as far as a source's first reader has come.
  Millis watermark = start_of_time;

  /// Of a source, in the order they were found.
  std::vector<SplitRecord> splits;

  std::vector<BlockPlace> blocks;
  /// Whether the operator has seen the end of its input.
  bool finished = false;

  /// As in `SinkCheckpoints`.
  std::string tag;
  /// What the sink commits once this checkpoint is stored.
  std::vector<std::string> prepared;
};

struct Manifest {
  /// That of its barrier.
  uint64_t number = 0;
  std::vector<NodeRecord> nodes;
};

}  // namespace weir::checkpoints
