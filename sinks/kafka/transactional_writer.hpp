#pragma once

#include <memory>

#include "sinks/kafka/options.hpp"
#include "sinks/kafka/record_encoder.hpp"

namespace weir::kafka {

/// Writes exactly once, for readers of committed records.
///
/// librdkafka cannot take over a dead producer's transaction, so none stays open across a checkpoint. The
/// records of an epoch are stored in or beside the checkpoint instead, and then sent in one transaction. That
/// also commits the epoch's number, as the offset of a group of the writer's own, which tells after a crash
/// whether the stored records are still to be sent.
std::unique_ptr<SinkWriter> make_transactional_writer(const SinkOptions& options,
                                                      const RecordEncoding& encoding,
                                                      const TaskContext& context);

}  // namespace weir::kafka
