#include "sinks/print/print.hpp"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include <unistd.h>

#include "core/errors.hpp"
#include "sinks/java_text.hpp"
#include "sinks/parallelism.hpp"

namespace weir {
namespace {

struct PrintOptions {
  std::string identifier;
  bool standard_error = false;
  std::optional<int> parallelism;

  void declare(OptionTable& table) {
    table.add("print-identifier", identifier).doc("Text to put before each line.");
    table.add("standard-error", standard_error).doc("Write to standard error, not to standard output.");
    declare_sink_parallelism(table, parallelism);
  }
};

/// `identifier:partition=value:writer> `, less the parts that there are not.
std::string line_prefix(std::string prefix, const WriteRequest& request, const TaskContext& context) {
  const auto add = [&](const std::string& part) { prefix += (prefix.empty() ? "" : ":") + part; };
  for (const auto& [column, value] : request.static_partition) add(fmt::format("{}={}", column, value));
  if (context.parallelism > 1) add(std::to_string(context.partition + 1));
  return prefix.empty() ? prefix : prefix + "> ";
}

void print_directly(std::FILE* stream, std::string_view lines) {
  // One call, so that the lines of parallel writers never mix.
  if (std::fwrite(lines.data(), 1, lines.size(), stream) < lines.size() || std::fflush(stream) != 0)
    throw environment_error("cannot print: {}", std::generic_category().message(errno));
}

class PrintWriter final : public SinkWriter {
public:
  PrintWriter(PrintLines print, std::FILE* stream, std::string prefix)
      : print_{std::move(print)},
        stream_{stream},
        is_terminal_{isatty(fileno(stream)) == 1},
        prefix_{std::move(prefix)} {}

  void write(const Batch& batch) override {
    lines_.clear();
    for (const RowIndex row : batch.rows()) {
      line_ = prefix_;
      append_java_row(line_, batch.kind(row), batch.columns(), row);
      if (is_terminal_) line_ = printable(line_);
      lines_.append(line_).push_back('\n');
    }
    print_(stream_, lines_);
  }

private:
  PrintLines print_;
  std::FILE* stream_;
  bool is_terminal_;
  std::string prefix_;
  std::string line_;
  std::string lines_;
};

TableSink sink_into(const PrintLines& print, const TableSpec& table) {
  const auto options = read_options<PrintOptions>(table.options);
  return {.accepts = ChangeSet::all(),
          .parallelism = options.parallelism,
          .write = [print, options](const WriteRequest& request) {
            return Sink{.make_writer =
                            [print, options, request](const TaskContext& context) {
                              return std::make_unique<PrintWriter>(
                                  print, options.standard_error ? stderr : stdout,
                                  line_prefix(options.identifier, request, context));
                            },
                        .local = true};
          }};
}

}  // namespace

TableSink print_sink(const TableSpec& table) { return sink_into(print_directly, table); }

Connector print_connector(PrintLines print) {
  return {.name = "print", .sink = std::bind_front(sink_into, std::move(print))};
}

std::string print_options_reference() { return options_reference<PrintOptions>(); }

}  // namespace weir
