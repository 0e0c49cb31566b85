#pragma once

#include "weir/source.hpp"

namespace weir {

/// A reader whose splits are slow to open. It is told of the next few, so that their waits can overlap.
class PreparingReader : public SourceReader {
public:
  /// The split will soon be opened, unless the job ends first; it may be named again until then. Never waits,
  /// and leaves any error to `open`.
  virtual void prepare(const Split& split) = 0;
};

}  // namespace weir
