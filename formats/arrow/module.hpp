#pragma once

#include "formats/arrow/module_api.hpp"

namespace weir::columnar {

/// Loads the Arrow module on first use. Throws, saying how to add it, if it is not there.
const ModuleApi& arrow_module();

}  // namespace weir::columnar
