#pragma once

#include <span>
#include <string>
#include <string_view>

#include "weir/sink.hpp"

namespace weir {

/// A partition of a sink whose output must become visible in one step for all partitions.
class JointSinkWriter : public SinkWriter {
public:
  /// Takes the place of `commit`. Called on the first partition alone, with what each has prepared for one
  /// barrier, in no particular order; never with nothing. After a crash it may be repeated, on another
  /// writer.
  virtual void commit_all(std::span<const std::string> prepared) = 0;

  void commit(std::string_view /*prepared*/) final {}
};

}  // namespace weir
