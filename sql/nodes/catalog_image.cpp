#include "sql/nodes/catalog_image.hpp"

#include "core/errors.hpp"
#include "sql/catalog/sql_of.hpp"

namespace weir::session {
namespace {

using Definition = decltype(CatalogImage::Relation::definition);

Definition image_of(const catalog::Relation& relation) {
  const catalog::View* view = relation.view();
  if (view == nullptr) return catalog::exact_sql_of(relation);
  return CatalogImage::View{Excerpt::of(view->query->span), view->context, view->columns,
                            view->query_columns};
}

catalog::Relation relation_of(const catalog::Path& path, const CatalogImage::Table& image) {
  const Excerpt text{.script_name = fmt::format("<table {}>", path.name), .text = image};
  return {path, std::get<syntax::CreateTable>(text.parse().node).definition};
}

catalog::Relation relation_of(const catalog::Path& path, const CatalogImage::View& image) {
  return {path, catalog::View{std::get<syntax::QueryPtr>(image.query.parse().node), image.context,
                              image.columns, image.query_columns}};
}

}  // namespace

CatalogImage CatalogImage::of(const catalog::Catalog& catalog) {
  CatalogImage image{.functions = catalog.functions(), .current = catalog.current()};
  for (const std::string& name : catalog.catalogs()) {
    image.default_databases.push_back(catalog.default_database(name));
    for (const std::string& database : catalog.databases(name)) image.databases.push_back({name, database});
  }
  for (const auto& [key, relation] : catalog.all_relations()) {
    const bool is_code = relation->view() != nullptr && relation->view()->stream != nullptr;
    if (!is_code) image.relations.push_back({key.first, key.second, image_of(*relation)});
  }
  return image;
}

void CatalogImage::restore(catalog::Catalog& catalog) const {
  for (const catalog::DatabasePath& path : default_databases) {
    if (!catalog.has_catalog(path.catalog)) catalog.add_catalog(path);
  }
  for (const catalog::DatabasePath& path : databases) catalog.add(path, catalog::Catalog::Database{});
  for (const Relation& relation : relations) {
    const auto from_image = [&](const auto& image) { return relation_of(relation.path, image); };
    catalog.add(std::visit(from_image, relation.definition), relation.lifetime);
  }
  for (const catalog::Catalog::Function& function : functions) catalog.add_function(function);
  catalog.use(current);
}

}  // namespace weir::session
