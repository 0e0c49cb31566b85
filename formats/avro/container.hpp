#pragma once

#include "weir/bulk_format.hpp"
#include "weir/format.hpp"

namespace weir::avro {

inline constexpr std::string_view magic = "Obj\1";
/// Of the mark that follows the header and every block.
inline constexpr size_t sync_size = 16;

Error unknown_codec(std::string_view name);

/// Reads an object container file, whose header gives the schema that its blocks were written with.
std::shared_ptr<const FileDecoder> open_container(std::string_view head, const Schema& columns,
                                                  const ScanRequest& request);

/// What a file's header says besides its schema and its codec.
using HeaderEntries = std::vector<std::pair<std::string, std::string>>;

/// `schema` is JSON text, and `codec` is `null`, `snappy` or `deflate`.
BulkWriterFactory container_writing(const std::string& schema, std::string codec, const Schema& columns,
                                    HeaderEntries entries = {});

}  // namespace weir::avro
