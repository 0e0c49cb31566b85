#include "sql/session/check.hpp"

#include <algorithm>

#include "sql/parser/parser.hpp"
#include "sql/session/interpreter.hpp"

namespace weir::session {
namespace {

/// Whether all that is wrong is that one of these tables is missing.
bool follows_from(const Error& error, const std::vector<syntax::Name>& never_created) {
  return std::ranges::any_of(never_created, [&](const syntax::Name& name) {
    return std::string_view{error.what()} == catalog::unknown_table(name).what();
  });
}

}  // namespace

std::vector<Error> check_script(State state, std::shared_ptr<const Script> script,
                                SessionListener& listener) {
  std::vector<Error> errors;
  std::vector<syntax::Name> never_created;
  parser::Parser parser{std::move(script)};
  while (true) {
    try {
      const std::optional<syntax::Statement> statement = parser.next();
      if (!statement) return errors;
      const Effect effect = interpret(state, *statement, OnChanges{});
      if (std::holds_alternative<syntax::Exit>(effect)) return errors;
      if (const auto* notice = std::get_if<Notice>(&effect)) listener.on_notice(notice->text);
    } catch (const Error& error) {
      if (!follows_from(error, never_created)) errors.push_back(error);
      if (parser.created_name()) never_created.push_back(*parser.created_name());
    }
  }
}

}  // namespace weir::session
