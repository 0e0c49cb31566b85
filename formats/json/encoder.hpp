#pragma once

#include <array>
#include <memory>
#include <string>

#include "formats/json/options.hpp"
#include "weir/format.hpp"

namespace weir {

/// What is written around the object of a row.
struct Wrapping {
  std::string before;
  std::string after;
};

/// By `ChangeKind`.
using Wrappings = std::array<Wrapping, 4>;

std::shared_ptr<const Encoder> make_json_encoder(Schema columns, const JsonOptions& options,
                                                 Wrappings wrappings = {});

}  // namespace weir
