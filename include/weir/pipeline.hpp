#pragma once

#include <memory>
#include <string>
#include <vector>

#include "weir/session.hpp"
#include "weir/stream.hpp"

namespace weir {

namespace detail {
struct PipelineParts;
}

/// Builds one job from C++ steps and SQL, under the tables, functions and settings of a session.
///
///     weir::Pipeline pipeline{session};
///     pipeline.query<Payment>("SELECT card, amount, ts FROM payments")
///         .key_by(&Payment::card)
///         .process("fraud rule", SmallThenLarge{})
///         .as_table("alerts");
///     pipeline.insert("INSERT INTO blocked SELECT card FROM alerts");
///     pipeline.run();
///
/// Every call throws an `Error` for what it can tell is wrong. For one thread at a time.
class Pipeline {
public:
  /// The session must outlive the pipeline and its streams.
  explicit Pipeline(Session& session);

  /// In place of the session's `parallelism.default`. A job may resume from a checkpoint with another.
  Pipeline& set_parallelism(int partitions);

  /// `read` is as for `source_connector`. Checkpoints know the source by its name.
  template <detail::ReadsRows Read>
  auto source(std::string_view name, Read read, Boundedness boundedness = Boundedness::bounded) {
    using Row = detail::ResultOf<Read, int64_t>::value_type;
    return SourceStream<Row>{add_source(name, detail::row_source(std::move(read)), boundedness)};
  }

  template <class T>
  SourceStream<T> source(std::string_view name, std::vector<T> rows) {
    return source(name, [rows = std::make_shared<const std::vector<T>>(std::move(rows))](int64_t index) {
      return index < std::ssize(*rows) ? std::optional<T>{(*rows)[index]} : std::nullopt;
    });
  }

  /// The rows of a query, as `RowAdapter::reading` converts them. If it selects an event-time attribute, the
  /// first is the stream's event time.
  template <class T>
  Stream<T> query(std::string sql) {
    return Stream<T>{add_query(std::move(sql), shape_of<T>())};
  }

  /// Adds an INSERT, or a statement set, which may read the streams that have become tables.
  void insert(std::string sql);

  /// Runs the sinks and the INSERTs as one of the session's jobs, with its settings for checkpoints.
  /// If the session has `weir.nodes`, the recipe must tell them how to build the same pipeline.
  Job start(std::optional<Recipe> recipe = std::nullopt) const;
  JobReport run() const { return start().wait(); }

  /// The same dataflow, for a `Runtime` or for other nodes to run.
  Topology topology() const;

private:
  detail::UntypedStream add_source(std::string_view name, detail::RowSource source, Boundedness boundedness);
  detail::UntypedStream add_query(std::string sql, const RowShape& shape);

  std::shared_ptr<detail::PipelineParts> parts_;
};

}  // namespace weir
