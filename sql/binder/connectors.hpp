#pragma once

#include <span>
#include <string>

#include "sql/binder/context.hpp"
#include "weir/topology.hpp"

namespace weir::binder {

/// A table of the catalog, with the OPTIONS hints of one use of it, on its way to its connector.
class ConnectedTable {
public:
  /// `use` is where the statement names it.
  ConnectedTable(const catalog::Relation& relation, std::span<const syntax::Hint> hints, Span use,
                 const Context& context);

  const TableSpec& spec() const { return spec_; }
  /// Its name, and the options of the hints.
  const std::string& identity() const { return identity_; }
  plan::Origin origin() const { return {"table `" + spec_.name + "`", use_}; }

  /// These throw if the options are wrong, or the connector cannot do it.
  TableSource source() const;
  TableSink sink() const;
  /// What the `scan.watermark` options and the settings ask for, without the columns.
  EventTime timing() const;

private:
  template <class Side>
  Side open(std::function<Side(const TableSpec&)> Connector::* side, std::string_view verb) const;

  const Environment* environment_;
  Span use_;
  std::string identity_;
  TableSpec spec_;
  std::optional<Option> connector_;
  Options watermark_options_;
};

/// The field of `available` that a metadata column names. Throws if there is none.
const Field& find_metadata(const syntax::Column& column, const Schema& available, std::string_view verb);

/// The options that every source with a watermark takes, as a Markdown table.
std::string watermark_options_reference();

}  // namespace weir::binder
