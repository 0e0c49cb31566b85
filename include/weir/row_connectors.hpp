#pragma once

#include <concepts>
#include <functional>
#include <optional>
#include <string>

#include "weir/detail/callables.hpp"
#include "weir/format.hpp"

/// Sources, sinks and formats from callables on single rows, whose members are matched with a table's columns
/// by name. What needs splits, transactions or metadata is a `Connector` or a `Format` of its own.
namespace weir {

/// What it means that a source has no row to give.
enum class Boundedness : uint8_t {
  /// It has ended.
  bounded,
  /// It has none yet, and is asked again 10 ms later.
  endless,
};

namespace detail {

struct RowSource {
  RowShape shape;
  /// At most `size` rows, from the one with the index `first`. Each run of a job calls a copy.
  std::function<Batch(int64_t first, RowIndex size)> read;
};

struct RowSink {
  RowShape shape;
  bool takes_updates = false;
  /// Its batches have the columns of `shape`.
  std::function<std::unique_ptr<SinkWriter>()> make_writer;
};

/// The functions are thread-safe, and either may be unset.
struct RowFormat {
  using Reject = std::function<void(size_t message)>;

  RowShape parsed;
  /// Calls `reject` from the handler of an exception.
  std::function<DecodedMessages(std::span<const Message> messages, const Reject& reject)> parse;
  RowShape printed;
  std::function<void(const Batch& rows, EncodedRows& out)> print;
};

Connector connector_for_source(std::string name, Boundedness boundedness,
                               std::function<RowSource(const Options&)> configure);
Connector connector_for_sink(std::string name, std::function<RowSink(const Options&)> configure);
Format format_for_lines(const std::string& name, const RowFormat& format);

template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;

template <class Read>
concept ReadsRows = std::invocable<Read&, int64_t> && is_optional<ResultOf<Read, int64_t>>;

template <class Read>
RowSource row_source(Read read) {
  static_assert(ReadsRows<Read>,
                "a source takes the index of a row, as an int64_t, and returns a std::optional");
  using Row = ResultOf<Read, int64_t>::value_type;
  return {shape_of<Row>(), [read = std::move(read)](int64_t first, RowIndex size) mutable {
            RowWriter<Row> rows;
            while (rows.size() < size) {
              const std::optional<Row> row = read(first + rows.size());
              if (!row) break;
              rows.push(*row);
            }
            return rows.take();
          }};
}

template <class T, class Write>
class TypedWriter final : public SinkWriter {
public:
  static constexpr bool takes_updates = !std::invocable<Write&, const T&>;

  explicit TypedWriter(Write write) : write_{std::move(write)} {}

  void write(const Batch& batch) override {
    const RowReader<T> reader{batch.columns()};
    Change<T> change{};
    for (const RowIndex row : batch.rows()) {
      reader.read(row, change.row);
      if constexpr (takes_updates) {
        change.kind = batch.kind(row);
        write_(std::as_const(change));
      } else {
        write_(std::as_const(change.row));
      }
    }
  }

  std::string prepare() override {
    if constexpr (requires { write_.flush(); }) write_.flush();
    return {};
  }

private:
  Write write_;
};

template <class T, class Write>
RowSink row_sink(Write write) {
  static_assert(std::copy_constructible<Write>, "a sink must be copyable: each run of the job gets a copy");
  using Writer = TypedWriter<T, Write>;
  return {shape_of<T>(), Writer::takes_updates,
          [write = std::move(write)] { return std::make_unique<Writer>(write); }};
}

template <class T>
struct RowOfChange : std::type_identity<T> {};
template <class T>
struct RowOfChange<Change<T>> : std::type_identity<T> {};

template <class F>
using OnlyParameter = std::tuple_element_t<0, typename SignatureOf<F>::Arguments>;

/// `given` itself, for a table without options, or what it makes of the options.
template <class Given>
auto configured(const Given& given, const Options& options) {
  if constexpr (std::same_as<OnlyParameter<Given>, Options>) {
    return given(options);
  } else {
    OptionTable{}.read(options);
    return given;
  }
}

template <class Parse>
DecodedMessages parse_messages(const Parse& parse, std::span<const Message> messages,
                               const RowFormat::Reject& reject) {
  RowWriter<ResultOf<const Parse, std::string_view>> rows;
  std::vector<RowIndex> origins;
  for (RowIndex index = 0; index < messages.size(); ++index) {
    if (!messages[index]) continue;
    try {
      rows.push(parse(*messages[index]));
      origins.push_back(index);
    } catch (...) {
      reject(index);
    }
  }
  return {rows.take(), std::move(origins)};
}

template <class Print>
void print_rows(const Print& print, const Batch& rows, EncodedRows& out) {
  const RowReader<OnlyParameter<Print>> reader{rows.columns()};
  OnlyParameter<Print> value{};
  for (const RowIndex row : rows.rows()) {
    reader.read(row, value);
    out.ends.push_back(out.lines.append(print(std::as_const(value))).append("\n").size());
  }
}

}  // namespace detail

/// `read(index)` gives the row with that index, or nothing. Indexes count up from 0, or from where a
/// checkpoint left off. It must not wait for a row to come.
///
/// For a table with options, pass a callable that takes the `Options` and returns `read`. That is called
/// while a statement is planned or checked, so it should open nothing.
template <class Read>
Connector source_connector(std::string name, Read read, Boundedness boundedness = Boundedness::bounded) {
  return detail::connector_for_source(std::move(name), boundedness,
                                      [read = std::move(read)](const Options& options) {
                                        return detail::row_source(detail::configured(read, options));
                                      });
}

/// `write` takes a `const Row&`, or a `const Change<Row>&` to accept updates too. It has a thread of its own.
/// If it has a method `flush()`, that is called before each checkpoint and at the end. After a crash, the
/// rows since the last checkpoint come again. Options are taken as for a source.
template <class Write>
Connector sink_connector(std::string name, Write write) {
  static_assert(detail::HasOneSignature<Write>, "a sink must be copyable, and name the type of its rows");
  return detail::connector_for_sink(std::move(name), [write = std::move(write)](const Options& options) {
    auto writer = detail::configured(write, options);
    using Row = detail::RowOfChange<detail::OnlyParameter<decltype(writer)>>::type;
    return detail::row_sink<Row>(std::move(writer));
  });
}

/// A format with a row in each line of a file, or in each message. `parse` turns a `std::string_view` into a
/// row, or throws; `print` turns a row into a string. Either may be `nullptr`. Many threads call them at
/// once.
template <class Parse, class Print = std::nullptr_t>
Format line_format(const std::string& name, Parse parse, Print print = nullptr) {
  detail::RowFormat format;
  if constexpr (!std::is_null_pointer_v<Parse>) {
    static_assert(std::invocable<const Parse&, std::string_view>, "`parse` must take a std::string_view");
    format.parsed = shape_of<detail::ResultOf<const Parse, std::string_view>>();
    format.parse = std::bind_front(detail::parse_messages<Parse>, std::move(parse));
  }
  if constexpr (!std::is_null_pointer_v<Print>) {
    static_assert(detail::HasOneSignature<Print>, "`print` must name the type of its rows");
    format.printed = shape_of<detail::OnlyParameter<Print>>();
    format.print = std::bind_front(detail::print_rows<Print>, std::move(print));
  }
  return detail::format_for_lines(name, format);
}

}  // namespace weir
