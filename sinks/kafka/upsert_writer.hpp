#pragma once

#include <memory>

#include "sinks/kafka/options.hpp"
#include "sinks/kafka/record_encoder.hpp"

namespace weir::kafka {

/// Gives the writer `records` only the net change of each key. `changes` are those that the query can make.
std::unique_ptr<SinkWriter> make_upsert_writer(std::unique_ptr<SinkWriter> records,
                                               const SinkOptions& options, const RecordEncoding& encoding,
                                               ChangeSet changes, const TaskContext& context);

}  // namespace weir::kafka
