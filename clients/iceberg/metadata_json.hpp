#pragma once

#include "clients/iceberg/json.hpp"
#include "clients/iceberg/metadata.hpp"

/// The JSON that metadata files and the REST protocol have in common.
namespace weir::iceberg {

/// Throws if the document is damaged, or describes a table that weir cannot write.
TableMetadata read_metadata(const Json& document);

Json schema_json(const NewTable& table);
Json spec_json(int id, std::span<const PartitionField> fields);
/// With an id that `table` has not used.
Json unpartitioned_spec_json(const TableMetadata& table);
Json snapshot_json(const Snapshot& snapshot, int schema_id);
/// A branch of `document` with a new head. It keeps its rules of retention.
JsonObject moved_branch(const Json& document, const std::string& branch, int64_t snapshot_id);

}  // namespace weir::iceberg
