#pragma once

#include "sql/binder/context.hpp"

namespace weir::binder {

Relation bind_join(const syntax::Join& join, const Context& context);

}  // namespace weir::binder
