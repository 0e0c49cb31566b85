#include "sql/catalog/relation.hpp"

#include "core/errors.hpp"

namespace weir::catalog {

DatabasePath DatabasePath::of(const syntax::Name& name, const DatabasePath& context) {
  switch (name.parts.size()) {
    case 1: return {context.catalog, name.last()};
    case 2: return {name.parts[0].text, name.last()};
    default: throw input_error("a database's name has at most two parts: catalog.database").at(name.span());
  }
}

Path Path::of(const syntax::Name& name, const DatabasePath& context) {
  switch (name.parts.size()) {
    case 1: return {context, name.last()};
    case 2: return {{context.catalog, name.parts[0].text}, name.last()};
    case 3: return {{name.parts[0].text, name.parts[1].text}, name.last()};
    default:
      throw input_error("a table's name has at most three parts: catalog.database.table").at(name.span());
  }
}

}  // namespace weir::catalog
