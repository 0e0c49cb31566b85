#pragma once

#include <optional>
#include <string_view>

#include "sql/binder/context.hpp"

/// The items of FROM that give rows for each row on their left: UNNEST, and users' table functions, whose
/// rows are the elements of an array too.
namespace weir::binder {

/// What messages call `item`, if it is one of them.
std::optional<std::string_view> elements_words(const syntax::TableReference& item, const Context& context);

/// The rows of `left`, each with each element. If `outer`, one that has none gets NULLs. The scope of the
/// result names only the elements.
Relation bind_elements(const Relation& left, const syntax::TableReference& item, bool outer,
                       const Context& context);

}  // namespace weir::binder
