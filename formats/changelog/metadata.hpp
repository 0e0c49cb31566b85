#pragma once

#include <span>

#include "formats/changelog/envelope.hpp"

namespace weir {

/// The type as which to read the field that holds `metadata`.
Type field_type_of(const Envelope::Metadata& metadata);

/// The metadata of each of `records`, out of its `field`.
Column metadata_column(const Envelope::Metadata& metadata, const Column& field,
                       std::span<const RowIndex> records);

}  // namespace weir
