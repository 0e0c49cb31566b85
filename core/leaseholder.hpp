#pragma once

#include <functional>

namespace weir {

/// For a `SinkWriter` that waits and tries again within one call. The runtime checks a node's lease before
/// each call, but by a later try the job may have resumed elsewhere, and the rows be stale.
class Leaseholder {
public:
  virtual ~Leaseholder() = default;

  /// `await_lease` returns once this process may write. What it throws is not worth another try.
  virtual void use_lease(std::function<void()> await_lease) = 0;
};

}  // namespace weir
