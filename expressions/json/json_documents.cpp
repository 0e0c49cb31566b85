#include "expressions/json/json_documents.hpp"

#include <memory>
#include <vector>

#include "core/bytes.hpp"
#include "expressions/kernel.hpp"
#include "weir/column_builder.hpp"

namespace weir {
namespace {

/// Past either, a batch's texts are left for each reader to parse, one at a time.
constexpr size_t most_text_bytes = size_t{4} << 20U;
constexpr size_t most_values = most_text_bytes / sizeof(JsonValue);

/// What a handle holds. Its column keeps alive all that it points to, and so do the columns made from that
/// one, since they share strings that are too long to lie inline.
struct Document {
  StringRef text;
  bool is_parsed = false;
  const JsonValue* root = nullptr;
};

template <class T>
T* kept_copy(const std::vector<T>& items, ColumnBuilder& keeper) {
  const auto buffer = std::make_shared<Buffer>(items.size() * sizeof(T));
  keeper.keep_alive(buffer);
  T* const copy = reinterpret_cast<T*>(buffer->data());
  std::uninitialized_copy(items.begin(), items.end(), copy);
  return copy;
}

class ParseKernel final : public Kernel {
public:
  Column evaluate(Arguments& arguments, const Selection& rows) override {
    const Column texts = arguments.evaluate(0, rows);
    return texts.is_constant() ? handles(texts, Selection::all(1)).finish_constant()
                               : handles(texts, rows).finish();
  }

private:
  static constexpr size_t not_json = SIZE_MAX;

  ColumnBuilder handles(const Column& texts, const Selection& rows) {
    ColumnBuilder out{Type::bytes(), rows.bound()};
    out.keep_alive(texts);
    const Selection live = rows_with_value(texts, rows);
    for (const RowIndex row : rows.without(live)) out.set_null(row);
    documents_.clear();
    for (const RowIndex row : live) documents_.push_back({texts.at<StringRef>(row)});
    parse_documents(out);
    const Document* document = kept_copy(documents_, out);
    for (const RowIndex row : live)
      out.set<StringRef>(row, StringRef{{reinterpret_cast<const char*>(document++), sizeof(Document)}});
    return out;
  }

  void parse_documents(ColumnBuilder& keeper) {
    size_t bytes = 0;
    size_t count = 0;
    for (; count < documents_.size() && bytes + documents_[count].text.size() <= most_text_bytes; ++count)
      bytes += JsonParser::room_for(documents_[count].text.size());
    const auto strings = std::make_shared<Buffer>(bytes);
    keeper.keep_alive(strings);

    values_.clear();
    roots_.clear();
    char* room = strings->data();
    for (const Document& document : std::span{documents_}.first(count)) {
      const JsonValue* root = parser_.parse(document.text.view(), room);
      if (root != nullptr && values_.size() + root->subtree().size() > most_values) break;
      room += JsonParser::room_for(document.text.size());
      roots_.push_back(root == nullptr ? not_json : values_.size());
      if (root != nullptr) values_.insert(values_.end(), root->subtree().begin(), root->subtree().end());
    }
    const JsonValue* values = kept_copy(values_, keeper);
    for (size_t i = 0; i < roots_.size(); ++i) {
      documents_[i].is_parsed = true;
      documents_[i].root = roots_[i] == not_json ? nullptr : values + roots_[i];
    }
  }

  JsonParser parser_;
  std::vector<Document> documents_;
  std::vector<JsonValue> values_;
  /// Positions in `values_`.
  std::vector<size_t> roots_;
};

}  // namespace

ExprPtr json_document(const ExprPtr& text) {
  Expr::Call parse{.name = "$JSON_DOCUMENT",
                   .make_kernel = [](const Expr& /*call*/) { return std::make_unique<ParseKernel>(); }};
  return std::make_shared<Expr>(std::move(parse), Type::bytes(), std::vector{text}, Span{});
}

const JsonValue* JsonDocuments::root_of(std::string_view handle) {
  const auto document = load<Document>(handle.data());
  return document.is_parsed ? document.root : parser_.parse(document.text.view());
}

std::string JsonDocuments::text_of(std::string_view handle) {
  const auto document = load<Document>(handle.data());
  return std::string{document.text.view()};
}

}  // namespace weir
