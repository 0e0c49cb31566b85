#include "tests/sql/random/terms.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/wording.hpp"

// Each choice is a statement of its own, since the arguments of a call are evaluated in no fixed order.
namespace weir::test {
namespace {

bool belongs(const Term& term, Domain domain) {
  return term.domain == domain || (term.domain == Domain::divisor && domain == Domain::integer);
}

std::string converted(const Term& term, Domain domain) {
  const std::string integer = fmt::format(fmt::runtime(spellings_of(term.domain).to_integer), term.sql);
  return fmt::format(fmt::runtime(spellings_of(domain).from_integer), integer);
}

}  // namespace

std::string TermMaker::value(const Terms& columns, Domain domain, int depth) {
  const bool is_leaf = depth <= 0 || choices_.below(domain == Domain::boolean ? 8 : 2) == 0;
  if (!is_leaf) return filled(form_of(domain), columns, domain, depth - 1);
  return choices_.one_in(6) ? choices_.among(spellings_of(domain).literals) : column(columns, domain);
}

std::string TermMaker::column(const Terms& columns, Domain domain) {
  Terms fitting = columns;
  std::erase_if(fitting, [&](const Term& column) { return !belongs(column, domain); });
  return fitting.empty() ? converted(choices_.among(columns), domain) : choices_.among(fitting).sql;
}

std::string TermMaker::form_of(Domain domain) {
  if (!choices_.one_in(5)) return choices_.among(spellings_of(domain).forms);
  return choices_.word(
      {"COALESCE(#x, #x)", "CASE WHEN #b THEN #x ELSE #x END", "CASE WHEN #b THEN #x END", "NULLIF(#x, #x)"});
}

std::string TermMaker::filled(std::string form, const Terms& columns, Domain own, int depth) {
  std::string previous;
  for (size_t hole = form.find('#'); hole != std::string::npos; hole = form.find('#')) {
    const char letter = form[hole + 1];
    const Domain domain = letter == 'x' ? own : domain_of(letter);
    std::string operand = value(columns, domain, depth);
    // Flink takes `x = x` for TRUE, even if x is NULL.
    if (dialect_ == Dialect::flink && operand == previous)
      operand = choices_.among(spellings_of(domain).literals);
    form.replace(hole, 2, previous = operand);
  }
  return form;
}

Terms TermMaker::some_terms(const Terms& columns, int least) {
  Terms terms;
  for (int count = least + choices_.below(3); count > 0; --count) {
    if (choices_.one_in(3)) {
      const Domain domain = random_domain(choices_, dialect_);
      terms.push_back({value(columns, domain, 2), domain});
    } else {
      terms.push_back(choices_.among(columns));
    }
  }
  return terms;
}

Terms TermMaker::some_columns(const Terms& columns) {
  Terms chosen;
  std::ranges::copy_if(columns, std::back_inserter(chosen), [&](const Term&) { return choices_.one_in(3); });
  return chosen;
}

Terms TermMaker::like(const Terms& model, const Terms& columns) {
  Terms terms;
  for (const Term& term : model) terms.push_back({value(columns, term.domain), term.domain});
  return terms;
}

/// `{}` is where FILTER or OVER goes.
Term TermMaker::aggregate_form(Domain own) {
  using enum Domain;
  if (dialect_ == Dialect::weir && choices_.one_in(5)) {
    return choices_.among<Term>({{"COUNT(#x, #i){}", integer},
                                 {"SUM0(#i){}", integer},
                                 {"VAR_POP(#i){}", integer},
                                 {"APPROX_COUNT_DISTINCT(#x){}", integer},
                                 {"CHAR_LENGTH(LISTAGG(#s){})", integer},
                                 {"CHAR_LENGTH(LISTAGG(DISTINCT #s){})", integer},
                                 {"CAST(COLLECT(#s){} AS STRING)", text},
                                 {"ARRAY_SORT(ARRAY_AGG(#i){})", array},
                                 {"PERCENTILE(#i, 0.5){}", real}});
  }
  const Domain ordered = own == array || own == row ? text : own;
  const char letter = spellings_of(ordered).letter;
  return choices_.among<Term>({{"COUNT(*){}", integer},
                               {"COUNT(#x){}", integer},
                               {"COUNT(DISTINCT #x){}", integer},
                               {"SUM(#i){}", integer},
                               {"SUM(DISTINCT #i){}", integer},
                               {"AVG(#i){}", integer},
                               {"SUM(#d){}", decimal},
                               {"AVG(#d){}", decimal},
                               {"SUM(#f){}", real},
                               {fmt::format("MIN(#{}){{}}", letter), ordered},
                               {fmt::format("MAX(#{}){{}}", letter), ordered},
                               {fmt::format("MAX(#{}){{}}", letter), ordered}});
}

Terms TermMaker::some_aggregates(const Terms& columns) {
  Terms calls;
  for (int count = 1 + choices_.below(3); count > 0; --count) {
    const Domain own = choices_.among(columns).domain;
    const Term form = aggregate_form(own);
    const std::string filter = choices_.one_in(4) ? " FILTER (WHERE #b)" : "";
    calls.push_back({filled(fmt::format(fmt::runtime(form.sql), filter), columns, own), form.domain});
  }
  return calls;
}

Term TermMaker::over_call(const Terms& columns, const std::string& window, bool is_total) {
  const Domain own = choices_.among(columns).domain;
  const Term form = is_total && dialect_ == Dialect::weir && choices_.one_in(3)
                        ? choices_.among<Term>({{"FIRST_VALUE(#x){}", own},
                                                {"LAST_VALUE(#x){}", own},
                                                {"LISTAGG(#s){}", Domain::text},
                                                {"ARRAY_AGG(#i){}", Domain::array}})
                        : aggregate_form(own);
  return {filled(fmt::format(fmt::runtime(form.sql), " OVER " + window), columns, own), form.domain};
}

std::string TermMaker::equalities(const Terms& left, const Terms& right) {
  Words parts;
  for (int count = choices_.one_in(6) ? 2 : 1; count > 0; --count) {
    const Term key = choices_.among(left);
    const bool mixes_numbers = key.domain == Domain::integer && choices_.one_in(6);
    const Domain domain =
        mixes_numbers ? choices_.among<Domain>({Domain::decimal, Domain::real}) : key.domain;
    const std::string other = choices_.one_in(4) ? value(right, domain) : column(right, domain);
    parts.push_back(
        fmt::format("{} {} {}", key.sql, choices_.one_in(6) ? "IS NOT DISTINCT FROM" : "=", other));
  }
  return joined(parts, " AND ");
}

std::string TermMaker::total_order(Terms columns) {
  std::ranges::rotate(columns, columns.begin() + choices_.below(columns.size()));
  return joined(columns, ", ", [&](const Term& column) {
    return column.sql + choices_.word({"", " DESC", " NULLS LAST", " DESC NULLS FIRST"});
  });
}

}  // namespace weir::test
