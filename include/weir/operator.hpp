#pragma once

#include <functional>
#include <memory>

#include "weir/batch.hpp"
#include "weir/generator.hpp"
#include "weir/task.hpp"

namespace weir {

/// Which input of an operator a batch arrives on. An operator with one input has only `left`.
enum class Port : uint8_t { left, right };

/// The runtime pulls batches only while it has credit for them, and drains one output before it calls
/// the operator again. It skips empty batches and cuts long ones.
using Output = Generator<Batch>;

/// One partition of a step of a dataflow. It never waits, unless its node says that it `blocks`.
class Operator : public Task {
public:
  /// The batch is not empty, and its marks hold the watermark of all inputs together. A `-U` is in the
  /// same batch as the `+U` that follows it; keep it so in the output.
  virtual Output on_changes(Port port, Batch batch) = 0;

  /// The watermark of all inputs together has risen: no row at or before it is expected.
  virtual Output on_watermark(Millis /*watermark*/) { return {}; }
  /// The watermark to send on, after the output of `on_watermark(input)`.
  virtual Millis output_watermark(Millis input) const { return input; }

  virtual Output on_timer(Millis /*now*/) { return {}; }

  /// Before a barrier, a stop or the end: emit whatever is held outside `TaskContext::state`.
  virtual Output on_flush() { return {}; }
  /// Every input has ended; the watermark has reached `end_of_time` and `on_flush` has run. A job that
  /// is stopped does not get here.
  virtual Output on_end() { return {}; }

  /// False once no input can change the output, which lets the sources upstream end early.
  virtual bool wants_input() const { return true; }

  /// The watermark of one input has risen. It is told before the next rows or `on_watermark`. That watermark
  /// leaves an idle sender behind, but this one waits for it. It is `end_of_time` once the input has ended.
  virtual void on_input_watermark(Port /*port*/, Millis /*watermark*/) {}
};

using OperatorFactory = std::function<std::unique_ptr<Operator>(const TaskContext&)>;

}  // namespace weir
