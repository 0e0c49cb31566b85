#pragma once

#include "sql/binder/context.hpp"

namespace weir::binder {

plan::PlanPtr bind_insert(const syntax::Insert& insert, const Context& context);

}  // namespace weir::binder
