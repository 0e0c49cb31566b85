#include "core/errors.hpp"
#include "formats/built_in.hpp"
#include "formats/json/decoder.hpp"
#include "formats/json/encoder.hpp"
#include "formats/text/conversion.hpp"

namespace weir {
namespace {

struct PlainJsonOptions : JsonOptions {
  bool flink_parser = true;

  void declare(OptionTable& table) {
    declare_shared(table);
    table.add("fail-on-missing-field", fail_on_missing_field)
        .doc("Refuse a record that lacks a field which the query reads.");
    table.add("decode.json-parser.enabled", flink_parser).doc("Has no effect.");
  }
};

JsonOptions checked_options(const Schema& columns, const Options& given) {
  require_text_types(columns, "json");
  const auto options = read_options<PlainJsonOptions>(given);
  if (options.fail_on_missing_field && options.ignore_parse_errors) {
    throw input_error("'{}' and '{}' cannot both be true", given.full_key("fail-on-missing-field"),
                      given.full_key("ignore-parse-errors"))
        .at(given.find("fail-on-missing-field")->span);
  }
  return static_cast<const JsonOptions&>(options);
}

DecodingFormat decoding(const Schema& columns, const Options& given) {
  return {.make_decoder = [columns, options = checked_options(columns, given)](const ScanRequest& request) {
    return make_json_decoder({.fields = columns,
                              .use = request.columns,
                              .options = options,
                              .overflow_is_null = request.overflow_is_null});
  }};
}

EncodingFormat encoding(const Schema& columns, const Options& given) {
  return {.encoder = make_json_encoder(columns, checked_options(columns, given))};
}

}  // namespace

Format json_format() { return {"json", decoding, encoding, options_reference<PlainJsonOptions>("json.")}; }

}  // namespace weir
