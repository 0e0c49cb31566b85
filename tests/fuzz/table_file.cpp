#include "tests/fuzz/table_file.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "sql/parser/grammar.hpp"
#include "sql/parser/parser.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/sql/case_file.hpp"

namespace weir::fuzz {
namespace {

std::shared_ptr<const Script> script_of(std::string_view text) {
  return std::make_shared<Script>(Script{"input", std::string{text}});
}

FieldUse every_other_field(std::span<const Field> fields) {
  FieldUse use;
  for (const Field& field : fields) {
    if (use.fields.size() % 2 == 1) {
      use.fields.push_back({.used = false});
    } else {
      use.fields.push_back(field.type.is(TypeKind::row) ? every_other_field(field.type.fields())
                                                        : FieldUse{});
    }
  }
  return use;
}

std::optional<std::string> input_of(const syntax::TableDefinition& table,
                                    std::span<const std::string_view> formats) {
  Options options;
  for (const syntax::Option& option : table.options) options.set({option.key, option.value});
  const Option* format = options.find("format");
  const Option* path = options.find("path");
  if (format == nullptr || path == nullptr || std::ranges::count(formats, format->value) == 0)
    return std::nullopt;

  std::string heading = format->value;
  for (const Option& option : options.group(format->value + '.'))
    heading += ' ' + option.key + '=' + option.value;
  Schema columns;
  for (const syntax::Column& column : table.columns) {
    if (column.kind == syntax::Column::Kind::physical) columns.push_back({column.name.text, column.type});
  }
  try {
    return fmt::format("{}\n{}\n{}", heading, Type::row(columns).to_string(), test::read_file(path->value));
  } catch (const std::runtime_error&) {
    // The case writes this table.
    return std::nullopt;
  }
}

}  // namespace

std::optional<TableFile> TableFile::parse(std::string_view input, std::span<const std::string_view> formats) {
  std::string_view heading = take_until('\n', input);
  const std::string_view type = take_until('\n', input);
  TableFile file{.format = std::string{take_until(' ', heading)}, .data = input};
  if (std::ranges::count(formats, file.format) == 0) return std::nullopt;
  while (!heading.empty()) {
    std::string_view option = take_until(' ', heading);
    file.options.set({std::string{take_until('=', option)}, std::string{option}});
  }

  const std::optional<Type> row = unless_refused([&] {
    parser::Tokens tokens{script_of(type)};
    return parser::parse_type(tokens);
  });
  if (!row || !row->is(TypeKind::row) || row->fields().empty()) return std::nullopt;
  file.columns.assign(row->fields().begin(), row->fields().end());
  if (file.data.size() % 2 == 1) file.request.columns = every_other_field(file.columns);
  return unless_refused([&] { return file.decoding(); }) ? std::optional{file} : std::nullopt;
}

std::vector<std::string> TableFile::from_cases(std::span<const std::string_view> formats) {
  std::vector<std::string> inputs;
  for (const std::string& path : project_files("tests/sql/cases", ".case")) {
    const test::TemporaryFolder folder;
    parser::Parser parser{script_of(test::CaseFile{test::read_file(path)}.set_up(folder))};
    while (const auto statement = unless_refused([&] { return parser.next(); }).value_or(std::nullopt)) {
      const auto* table = std::get_if<syntax::CreateTable>(&statement->node);
      if (table == nullptr) continue;
      if (const auto input = input_of(table->definition, formats)) inputs.push_back(*input);
    }
  }
  return inputs;
}

std::vector<Message> TableFile::lines() const {
  std::vector<Message> lines;
  for (std::string_view rest = data; !rest.empty();) lines.emplace_back(take_until('\n', rest));
  return lines;
}

void TableFile::require_same_wherever_cut() const {
  const bool keeps_dead_letters = data.size() % 4 >= 2;
  const auto outcome = [&](size_t stretch_size) {
    test::Decoding decoder = decoding();
    if (keeps_dead_letters) decoder.keep_dead_letters();
    const auto rows = unless_refused([&] { return decoder.file(data, stretch_size); });
    return rows ? fmt::format("{}; {} dropped; dead: {}", *rows, decoder.dropped(), decoder.dead_letters())
                : "refused";
  };
  require_same("a whole file and its stretches", outcome(data.size()), outcome(1 + (data.size() / 5)));
}

}  // namespace weir::fuzz
