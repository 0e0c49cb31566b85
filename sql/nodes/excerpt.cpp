#include "sql/nodes/excerpt.hpp"

#include <algorithm>

#include "actors/wire/bytes.hpp"
#include "core/utf8.hpp"
#include "sql/parser/parser.hpp"
#include "weir/session.hpp"

namespace weir::session {

Excerpt Excerpt::of(const Span& span) {
  const std::string_view before = std::string_view{span.script->text}.substr(0, span.begin);
  return {span.script->name, static_cast<uint32_t>(std::ranges::count(before, '\n')),
          static_cast<uint32_t>(utf8::length(before.substr(before.rfind('\n') + 1))),
          std::string{span.text()}};
}

Script Excerpt::to_script() const {
  if (size_t{lines_before} + columns_before + text.size() > Session::max_script_size)
    throw wire::malformed("a script is too large");
  return {script_name, std::string(lines_before, '\n') + std::string(columns_before, ' ') + text};
}

syntax::Statement Excerpt::parse() const {
  std::optional<syntax::Statement> statement =
      parser::Parser{std::make_shared<const Script>(to_script())}.next();
  if (!statement) throw wire::malformed("a statement is empty");
  return std::move(*statement);
}

}  // namespace weir::session
