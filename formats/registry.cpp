#include <algorithm>

#include "core/errors.hpp"
#include "core/wording.hpp"
#include "formats/built_in.hpp"

namespace weir {
namespace {

template <class Result>
Result apply(const Format& format, std::function<Result(const Schema&, const Options&)> Format::* part,
             const FormatChoice& choice, const Schema& columns, std::string_view ability) {
  const auto& function = format.*part;
  try {
    if (!function && format.bulk) throw input_error("the format '{}' is only for files", choice.name);
    if (!function) throw input_error("the format '{}' cannot be {}", choice.name, ability);
    return function(columns, choice.options);
  } catch (Error& error) {
    throw std::move(error).at(choice.span);
  }
}

}  // namespace

FormatRegistry FormatRegistry::built_in() {
  FormatRegistry registry;
  registry.formats_ = {csv_format(),
                       json_format(),
                       raw_format(),
                       debezium_json_format(),
                       canal_json_format(),
                       maxwell_json_format(),
                       changelog_json_format(),
                       avro_format(),
                       avro_confluent_format(),
                       parquet_format(),
                       orc_format()};
  return registry;
}

void FormatRegistry::add(Format format) {
  std::erase_if(formats_, [&](const Format& other) { return other.name == format.name; });
  formats_.push_back(std::move(format));
}

DecodingFormat FormatRegistry::decoding(const FormatChoice& choice, const Schema& columns) const {
  DecodingFormat format = file_decoding(choice, columns);
  if (!format.file_charset.empty())
    throw input_error("messages must be in an encoding that extends ASCII, unlike {}", format.file_charset)
        .at(choice.span);
  return format;
}

DecodingFormat FormatRegistry::file_decoding(const FormatChoice& choice, const Schema& columns) const {
  return apply(find(choice), &Format::decoding, choice, columns, "read");
}

EncodingFormat FormatRegistry::encoding(const FormatChoice& choice, const Schema& columns) const {
  return apply(find(choice), &Format::encoding, choice, columns, "written");
}

const Format& FormatRegistry::find(const FormatChoice& choice) const {
  const auto found = std::ranges::find(formats_, choice.name, &Format::name);
  if (found != formats_.end()) return *found;
  const std::vector<std::string> names = names_of(formats_);
  throw input_error("unknown format {}", quoted_excerpt(choice.name))
      .at(choice.span)
      .hint("the formats are " + joined(names, ", "))
      .hint(did_you_mean(choice.name, names));
}

}  // namespace weir
