// CSV, with the guessing of its header and dialect, and the raw format.
#include <array>

#include "tests/fuzz/table_file.hpp"
#include "tests/fuzz/target.hpp"

namespace weir::fuzz {
namespace {

constexpr auto formats = std::to_array<std::string_view>({"csv", "raw"});

}  // namespace

void run(std::string_view input) {
  const std::optional<TableFile> file = TableFile::parse(input, formats);
  if (!file) return;
  file->require_same_wherever_cut();
  unless_refused([&] { return file->decoding().messages(file->lines()); });
}

std::vector<std::string> seeds() {
  std::vector<std::string> inputs = TableFile::from_cases(formats);
  for (const std::string options :
       {"", "ignore-parse-errors=true escape-character=\\ allow-comments=true", "date-format=dd/MM/yyyy",
        "ignore-parse-errors=true ignore-first-line=true quote-character=' null-literal=-", "charset=latin1",
        "field-delimiter=; decimal-separator=, array-element-delimiter=|| disable-quote-character=true"}) {
    inputs.push_back(
        "csv " + options +
        "\nROW<n DECIMAL(5, 2), s STRING, d DATE, a ARRAY<INT>>\n"
        "\xEF\xBB\xBFS;N;d;a\r\n\"a;\"\"b\";1,5;2025-03-14;\"1;2\"\r\n#\n\\\n;-;14/03/2025;\r\n");
  }
  return inputs;
}

}  // namespace weir::fuzz
