#pragma once

#include "sql/binder/context.hpp"

namespace weir::binder {

/// Its columns are those of PARTITION BY, then the measures.
Relation bind_match_recognize(const syntax::MatchRecognize& match, const Span& span, const Context& context);

}  // namespace weir::binder
