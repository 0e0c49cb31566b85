#pragma once

#include <memory>
#include <string>
#include <vector>

#include "expressions/json/json_writer.hpp"
#include "sinks/keyed_writer.hpp"
#include "sinks/search/bulk_client.hpp"
#include "sinks/search/naming.hpp"
#include "weir/format.hpp"

namespace weir::search {

/// How a row becomes a document.
struct DocumentFormat {
  std::shared_ptr<const Encoder> encoder;
  /// Whether it is known to write one object on one line. Any other text could pass for further actions.
  bool is_json = false;
  /// Whether each document has the same fields, so that merging it in leaves nothing of an earlier row.
  bool overwrites = false;
};

/// As in Flink, a row with a key is merged into its document, and one without is added. The store does the
/// netting, since one key may have documents in several indexes, and two keys may share an id.
class DocumentStore final : public KeyedStore {
public:
  DocumentStore(DocumentNamer namer, DocumentFormat format, BulkClient client,
                std::shared_ptr<const Clock> clock);

  void use_lease(const std::function<void()>& await_lease) override { client_.use_lease(await_lease); }
  void apply(const Batch& changes) override;
  /// The actions that put it back.
  std::string read_prior(const Batch& changes) override;
  void put_back(std::string_view prior) override { client_.restore(Actions::parse(prior)); }

private:
  struct Change {
    RowIndex row;
    std::string_view target;
  };

  /// Valid until the next call.
  std::vector<Change> with_targets(const Batch& changes);
  void drop_superseded(std::vector<Change>& list, const Batch& changes) const;
  /// Valid until the next call.
  std::string_view document(const Message& encoded);
  std::string_view on_one_line(const JsonValue& value);

  DocumentNamer namer_;
  DocumentFormat format_;
  BulkClient client_;
  std::shared_ptr<const Clock> clock_;
  std::string targets_;
  EncodedRows encoded_;
  JsonParser parser_;
  JsonWriter writer_;
};

}  // namespace weir::search
