#include "cli/shell/completer.hpp"

#include <algorithm>
#include <set>
#include <span>

#include "cli/jobs.hpp"
#include "cli/shell/statements.hpp"
#include "cli/text.hpp"
#include "core/ascii.hpp"
#include "core/errors.hpp"
#include "core/sql_text.hpp"
#include "core/utf8.hpp"
#include "sql/parser/grammar.hpp"
#include "weir/print.hpp"

namespace weir::cli {
namespace {

using parser::Token;
using Words = std::vector<std::string>;

constexpr std::string_view first_keywords =
    "ALTER BEGIN CLEAR CREATE DESCRIBE DROP EXECUTE EXIT EXPLAIN HELP INSERT QUIT RESET SELECT SET SHOW "
    "STOP USE VALUES WITH";
constexpr std::string_view shown_keywords =
    "CATALOGS COLUMNS CREATE CURRENT DATABASES FUNCTIONS JOBS MODULES TABLES VIEWS";
constexpr std::string_view keywords =
    "ADD ALL ANALYZE AND ARRAY AS ASC BEGIN BETWEEN BIGINT BOOLEAN BY BYTES CASCADE CASE CAST CATALOG "
    "COMMENT CROSS CUBE CUMULATE CURRENT DATABASE DATE DAY DECIMAL DEFINE DESC DESCRIPTOR DISTINCT DOUBLE "
    "DROP ELSE END ENFORCED EXCEPT EXCLUDING EXISTS FALSE FILTER FLOAT FOR FROM FULL GROUP GROUPING "
    "HAVING HOP HOUR IF IN INCLUDING INNER INSERT INT INTERSECT INTERVAL INTO IS JOB JOIN KEY LATERAL "
    "LEFT LIKE LIMIT MAP MATCH_RECOGNIZE MEASURES METADATA MINUTE MODIFY MONTH NOT NULL OF OFFSET ON "
    "OPTIONS OR ORDER OUTER OVER OVERWRITE PARTITION PARTITIONED PATTERN PRECEDING PRIMARY QUALIFY RANGE "
    "RENAME RIGHT ROLLUP ROW ROWS SECOND SELECT SESSION SET SMALLINT STATEMENT STRING SYSTEM_TIME TABLE "
    "TEMPORARY THEN TIME TIMESTAMP TIMESTAMP_LTZ TINYINT TRUE TUMBLE UNBOUNDED UNION UNNEST USING VALUES "
    "VARCHAR VIEW VIRTUAL WATERMARK WHEN WHERE WINDOW WITH YEAR";

/// Describing more tables than this would make Tab slow.
constexpr size_t most_tables = 50;
constexpr size_t most_listed = 120;

std::vector<Token> tokens_of(std::string_view text) {
  parser::Lexer lexer{text};
  std::vector<Token> tokens;
  for (Token token = lexer.next(); token.kind != Token::Kind::end; token = lexer.next())
    tokens.push_back(token);
  return tokens;
}

std::string_view source_of(const Token& token, std::string_view text) {
  return text.substr(token.begin, token.end - token.begin);
}

bool is_name(const Token& token) {
  return token.kind == Token::Kind::word || token.kind == Token::Kind::quoted_name;
}

bool precedes_table(const Token& token) {
  return std::ranges::any_of(
      std::array{"FROM", "JOIN", "INTO", "OVERWRITE", "TABLE", "VIEW", "DESCRIBE", "EXISTS"},
      [&](const char* keyword) { return token.is(keyword); });
}

bool needs_quotes(const std::string& name) {
  parser::Tokens tokens{std::make_shared<const Script>(Script{.text = name})};
  const Token& first = tokens.peek();
  return first.kind != Token::Kind::word || first.end - first.begin != name.size() ||
         !parser::at_name(tokens);
}

/// The first column of a statement's result. Empty if it is refused.
Words ask(Session& session, std::string sql) {
  struct FirstColumn final : SessionListener {
    void on_changes(const Batch& batch) override {
      for (const RowIndex row : batch.rows()) values.push_back(value_text(batch.column(0), row));
    }
    Words values;
  } answer;
  try {
    session.execute({"<completion>", std::move(sql)}, answer);
  } catch (const Error&) {
    return {};
  }
  return std::move(answer.values);
}

/// Gathers the words that match what has been typed.
class Offer {
public:
  Offer(Session& session, std::string_view typed) : session_{session}, typed_{typed} {}

  /// They follow the case of what was typed.
  void add_keyword(std::string_view keyword) {
    const bool is_lower = !typed_.empty() && ascii::is_lower(typed_.back());
    add(is_lower ? ascii::lower(keyword) : std::string{keyword});
  }

  void add_keywords(std::string_view list) {
    for (const Token& keyword : tokens_of(list)) add_keyword(keyword.text);
  }

  void add_functions() {
    for (const std::string& name : ask(session_, "SHOW FUNCTIONS")) {
      if (!needs_quotes(name)) add_keyword(name);
    }
  }

  void add_settings() {
    for (const std::string& key : setting_keys()) add(quote_literal(key));
  }

  void add_running_jobs() {
    for (const JobInfo& job : running_jobs(session_)) add(quote_literal(job.id));
  }

  /// Those that a statement lists.
  void add_names(std::string sql) {
    for (const std::string& name : ask(session_, std::move(sql))) {
      const std::string quoted = quote_identifier(name);
      if (name != printable(name)) continue;
      if (typed_.starts_with('`')) {
        add(quoted);
      } else if (matches(name)) {
        words_.insert(needs_quotes(name) ? quoted : name);
      }
    }
  }

  /// Of the tables that `text` mentions, or of all as long as it mentions none.
  void add_columns(std::string_view text) {
    std::set<std::string> tables = mentioned_tables(text);
    if (tables.empty()) {
      for (const std::string& name : ask(session_, "SHOW TABLES")) tables.insert(quote_identifier(name));
    }
    if (tables.size() > most_tables) return;
    for (const std::string& table : tables) add_names("SHOW COLUMNS FROM " + table);
  }

  Completions finish() const { return {std::string{typed_}, {words_.begin(), words_.end()}}; }

private:
  std::set<std::string> mentioned_tables(std::string_view text) {
    const Words known = ask(session_, "SHOW TABLES");
    const std::vector<Token> tokens = tokens_of(text);
    std::set<std::string> tables;
    for (size_t i = 1; i < tokens.size(); ++i) {
      if (!is_name(tokens[i])) continue;
      std::string name{source_of(tokens[i], text)};
      const bool is_known = std::ranges::count(known, name.starts_with('`') ? tokens[i].text : name) > 0;
      if (!is_known && !precedes_table(tokens[i - 1])) continue;
      for (; i + 2 < tokens.size() && tokens[i + 1].is(".") && is_name(tokens[i + 2]); i += 2)
        name.append(".").append(source_of(tokens[i + 2], text));
      tables.insert(std::move(name));
    }
    return tables;
  }

  bool matches(std::string_view word) const {
    return ascii::equal_ignoring_case(word.substr(0, typed_.size()), typed_);
  }

  void add(std::string word) {
    if (matches(word)) words_.insert(std::move(word));
  }

  Session& session_;
  std::string_view typed_;
  std::set<std::string> words_;
};

/// `before` are the statement's tokens up to the word being typed.
void fill(Offer& offer, std::span<const Token> before, std::string_view text, bool has_letters) {
  if (before.empty()) return offer.add_keywords(first_keywords);
  const Token& last = before.back();
  const bool is_second = before.size() == 1;
  if (is_second && (last.is("SET") || last.is("RESET"))) return offer.add_settings();
  if (is_second && last.is("SHOW")) return offer.add_keywords(shown_keywords);
  if (before.front().is("STOP") && last.is("JOB")) return offer.add_running_jobs();
  if (last.is("USE") || last.is("DATABASE")) return offer.add_names("SHOW DATABASES");
  if (last.is("CATALOG")) return offer.add_names("SHOW CATALOGS");
  if (precedes_table(last) || (is_second && last.is("DESC"))) {
    offer.add_names("SHOW TABLES");
    if (has_letters) offer.add_names("SHOW DATABASES");
    return;
  }
  if (last.is(".") && !is_second && is_name(before[before.size() - 2]))
    offer.add_names(std::string{"SHOW TABLES FROM "}.append(source_of(before[before.size() - 2], text)));
  offer.add_columns(text);
  if (last.is(".") || !has_letters) return;
  offer.add_names("SHOW TABLES");
  offer.add_keywords(keywords);
  offer.add_functions();
}

}  // namespace

Completions complete(Session& session, std::string_view text, size_t cursor) {
  for (const std::string_view earlier : split_statements(text.substr(0, cursor)).statements) {
    if (!earlier.ends_with(';')) break;
    text.remove_prefix(earlier.size());
    cursor -= earlier.size();
  }
  std::vector<Token> before = tokens_of(text.substr(0, cursor));
  std::string_view typed;
  if (!before.empty() && before.back().end == cursor && before.back().kind != Token::Kind::symbol) {
    typed = source_of(before.back(), text);
    before.pop_back();
  }
  Offer offer{session, typed};
  fill(offer, before, text, !typed.empty());
  return offer.finish();
}

std::string Completions::common_start() const {
  if (words.empty()) return typed;
  const std::string& first = words.front();
  auto size = static_cast<size_t>(std::ranges::mismatch(first, words.back()).in1 - first.begin());
  while (size < first.size() && !utf8::starts_character(first[size])) --size;
  return size > typed.size() || words.size() == 1 ? first.substr(0, size) : typed;
}

std::string Completions::listing(size_t screen_columns) const {
  const std::span shown{words.data(), std::min(words.size(), most_listed)};
  size_t width = 0;
  for (const std::string& word : shown) width = std::max(width, utf8::display_width(word) + 2);
  const size_t per_line = std::max<size_t>(screen_columns / width, 1);
  std::string lines;
  for (size_t i = 0; i < shown.size(); ++i) {
    const bool ends_line = (i + 1) % per_line == 0 || i + 1 == shown.size();
    lines += ends_line ? shown[i] + "\n" : window_on(shown[i], 0, width);
  }
  if (shown.size() < words.size()) lines += fmt::format("and {} more\n", words.size() - shown.size());
  return lines;
}

}  // namespace weir::cli
