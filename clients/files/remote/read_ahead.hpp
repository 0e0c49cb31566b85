#pragma once

#include <functional>
#include <memory>
#include <string>

#include "clients/files/file_system.hpp"

namespace weir {

/// The least that is worth a request.
inline constexpr size_t least_fetch_size = size_t{256} << 10U;

/// Gives exactly so many bytes of a file, or throws. Thread-safe.
using FetchRange = std::function<std::string(uint64_t offset, size_t size)>;

/// A remote file, of which `head` may be known already. While it is read in order, requests grow and run
/// ahead of the reader. A read anywhere else fetches little more than it asks for.
std::unique_ptr<InputFile> read_ahead(FileStatus status, FetchRange fetch, std::string head = {});

}  // namespace weir
