#pragma once

#include <memory>

#include "clients/files/file_system.hpp"

namespace weir {

/// A lock for file systems that have none: it is renewed for as long as the result lives. Null if its holder
/// is seen to renew it. One that is silent is waited out, unless it was a process of this machine that has
/// ended.
///
/// `folder` holds a file for each holder, numbered in turn, and the highest number has the lease. No clocks
/// are compared: a holder trusts a renewal for half of `term`, and a rival must see none for a whole one.
std::unique_ptr<FileLock> take_lease(const Location& folder, Millis term);

}  // namespace weir
