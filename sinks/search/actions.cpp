#include "sinks/search/actions.hpp"

#include <array>

#include "weir/error.hpp"

namespace weir::search {
namespace {

std::string_view opening(Actions::Verb verb) {
  constexpr std::array<std::string_view, 3> openings = {R"({"index":)", R"({"update":)", R"({"delete":)"};
  return openings.at(static_cast<size_t>(verb));
}

Actions::Verb verb_of(std::string_view line) {
  for (const auto verb : {Actions::Verb::index, Actions::Verb::update, Actions::Verb::remove}) {
    if (line.starts_with(opening(verb))) return verb;
  }
  throw Error{"the checkpoint holds changes to undo that are not for a search index"};
}

size_t after_line(std::string_view text, size_t begin) {
  const size_t end = text.find('\n', begin);
  return end == std::string_view::npos ? text.size() : end + 1;
}

}  // namespace

Actions Actions::parse(std::string_view text) {
  Actions actions;
  actions.text_ = text;
  for (size_t begin = 0; begin < text.size(); begin = actions.entries_.back().end) {
    const Verb verb = verb_of(text.substr(begin));
    const size_t body = after_line(text, begin);
    actions.entries_.push_back({verb, begin, verb == Verb::remove ? body : after_line(text, body)});
  }
  return actions;
}

void Actions::add(Verb verb, std::string_view target, std::initializer_list<std::string_view> body) {
  const size_t begin = text_.size();
  text_.append(opening(verb)).append(target).append("}\n");
  for (const std::string_view piece : body) text_ += piece;
  if (verb != Verb::remove) text_ += '\n';
  entries_.push_back({verb, begin, text_.size()});
}

std::string_view Actions::target(size_t action) const {
  const std::string_view rest = lines(action).substr(opening(verb(action)).size());
  return rest.substr(0, rest.find("}\n"));
}

std::string_view Actions::lines(size_t action) const {
  const Entry& entry = entries_[action];
  return std::string_view{text_}.substr(entry.begin, entry.end - entry.begin);
}

}  // namespace weir::search
