#include "sql/session/check.hpp"

#include <set>

#include "core/errors.hpp"
#include "sql/parser/parser.hpp"
#include "sql/session/interpreter.hpp"

namespace weir::session {
namespace {

class Checker {
public:
  Checker(State state, SessionListener& listener) : state_{std::move(state)}, listener_{listener} {}

  std::vector<Error> check_all(std::shared_ptr<const Script> script) && {
    parser::Parser parser{std::move(script)};
    while (errors_.size() < max_problems) {
      try {
        const std::optional<syntax::Statement> statement = parser.next();
        if (!statement || std::holds_alternative<syntax::Exit>(statement->node)) return std::move(errors_);
        check(*statement);
      } catch (const Error& error) {
        add(error);
        if (parser.created_name())
          consequences_.insert(catalog::unknown_table(*parser.created_name()).what());
      }
    }
    return stopped_early();
  }

private:
  /// Placing a problem, and looking for a name to suggest, take longer the longer the script is.
  static constexpr size_t max_problems = 1000;

  std::vector<Error> stopped_early() {
    errors_.erase(errors_.begin() + max_problems, errors_.end());
    errors_.push_back(input_error("the rest of the script was not checked, after {} problems", max_problems));
    return std::move(errors_);
  }

  void check(const syntax::Statement& statement) {
    const auto* set = std::get_if<syntax::StatementSet>(&statement.node);
    if (set != nullptr && set->inserts.size() > 1 && !passes_one_by_one(*set)) return;
    const Effect effect = interpret(state_, statement, {});
    if (const auto* notice = std::get_if<Notice>(&effect)) listener_.on_notice(notice->text);
  }

  /// So that the first bad INSERT of a set does not hide the others.
  bool passes_one_by_one(const syntax::StatementSet& set) {
    bool passes = true;
    for (const syntax::Insert& insert : set.inserts) {
      if (errors_.size() >= max_problems) return false;
      try {
        check({syntax::StatementSet{{insert}}, insert.span});
      } catch (const Error& error) {
        add(error);
        passes = false;
      }
    }
    return passes;
  }

  void add(const Error& error) {
    if (!consequences_.contains(error.what())) errors_.push_back(error);
  }

  State state_;
  SessionListener& listener_;
  std::vector<Error> errors_;
  /// The messages that say no more than that a table whose CREATE was refused is missing.
  std::set<std::string> consequences_;
};

}  // namespace

std::vector<Error> check_script(State state, std::shared_ptr<const Script> script,
                                SessionListener& listener) {
  return Checker{std::move(state), listener}.check_all(std::move(script));
}

}  // namespace weir::session
