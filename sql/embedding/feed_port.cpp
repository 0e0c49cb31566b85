#include <algorithm>

#include "core/errors.hpp"
#include "sources/feed/feed.hpp"
#include "sources/feed/queue.hpp"
#include "sql/binder/connectors.hpp"
#include "sql/parser/grammar.hpp"
#include "sql/session/ddl.hpp"
#include "sql/session/workspace.hpp"
#include "weir/feed.hpp"

namespace weir::detail {
namespace {

syntax::Name name_in(std::string_view text) {
  parser::Tokens tokens{std::make_shared<const Script>(Script{"<table name>", std::string{text}})};
  syntax::Name name = parser::parse_name(tokens);
  if (!tokens.at(parser::Token::Kind::end)) throw tokens.expected("the end of the name");
  return name;
}

syntax::CreateTable table_for(const syntax::Name& name, const RowShape& shape) {
  syntax::CreateTable statement{.name = name, .temporary = true};
  for (const Field& column : shape.columns)
    statement.definition.columns.push_back({.name = {column.name, name.span()}, .type = column.type});
  statement.definition.options.push_back({"connector", std::string{Feeds::connector_name}});
  return statement;
}

bool is_feed(const catalog::Relation& relation) {
  const catalog::Table* table = relation.table();
  return table != nullptr && std::ranges::any_of(table->options, [](const syntax::Option& option) {
           return option.key == "connector" && option.value == Feeds::connector_name;
         });
}

std::shared_ptr<FeedQueue> open_queue(session::State& state, const syntax::Name& name,
                                      const RowShape& shape) {
  if (!state.catalog.find(catalog::Path::of(name, state.catalog.current())))
    session::change_catalog(state, table_for(name, shape));
  const catalog::RelationPtr relation = state.catalog.resolve(name);
  if (!is_feed(*relation)) {
    throw input_error("rows cannot be pushed into `{}`", name.to_string())
        .hint(fmt::format("that takes a table with 'connector' = '{}'", Feeds::connector_name));
  }
  const binder::Environment environment = state.environment();
  binder::Statement statement{&environment};
  return state.feeds->open(binder::ConnectedTable{*relation, {}, name.span(), {&statement}}.spec());
}

RowAdapter adapter_for(const RowShape& shape, const FeedQueue::Table& table) {
  try {
    return RowAdapter::writing(shape, table.columns);
  } catch (Error& error) {
    throw std::move(error).within(fmt::format("table `{}`", table.name));
  }
}

}  // namespace

FeedPort::FeedPort(Session& session, std::string_view table, const RowShape& shape,
                   std::shared_ptr<BatchWriter> writer)
    : queue_{session::Workspace::of(session).with_state(
          [&](session::State& state) { return open_queue(state, name_in(table), shape); })},
      draft_{std::make_shared<Draft>(Draft{std::move(writer), adapter_for(shape, queue_->table())})} {}

bool FeedPort::append(ChangeSet kinds, Patience patience, const std::function<void()>& write) const {
  return queue().append(draft_, kinds, patience, write);
}

void FeedPort::close() const { queue().close(); }

FeedQueue& FeedPort::queue() const {
  if (!queue_) throw Error{"this feed has no table, for it has been moved from"};
  return *queue_;
}

}  // namespace weir::detail
