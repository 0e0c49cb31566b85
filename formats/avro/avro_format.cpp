#include "core/errors.hpp"
#include "formats/avro/container.hpp"
#include "formats/avro/datum_reader.hpp"
#include "formats/avro/datum_writer.hpp"
#include "formats/built_in.hpp"

namespace weir::avro {
namespace {

struct AvroOptions {
  bool legacy_timestamps = true;
  bool binary = true;
  std::string codec = "snappy";

  void declare(OptionTable& table) {
    table.add("timestamp_mapping.legacy", legacy_timestamps).doc("Must be `false` for `TIMESTAMP_LTZ`.");
    table.add("encoding", binary, {{"binary", true}}).doc("`json` is not supported.");
    table.add("codec", codec).doc("How files are compressed when written: also `deflate` or `null`.");
  }
};

std::string schema_text(const Schema& columns, const Options& given) {
  const bool legacy = read_options<AvroOptions>(given).legacy_timestamps;
  return derive_schema(columns, legacy ? Timestamps::legacy : Timestamps::faithful);
}

NodePtr schema_of(const Schema& columns, const Options& given) {
  return parse_schema(schema_text(columns, given));
}

/// A message is a bare datum, which is taken to have the table's schema.
class AvroDecoder final : public Decoder {
public:
  AvroDecoder(NodePtr schema, const Schema& columns, const ScanRequest& request)
      : columns_{columns}, request_{request}, reader_{std::move(schema), columns, request} {}

  DecodedMessages decode(std::span<const Message> messages, const DecodeInput& input) const override {
    return read_messages(messages, input, columns_, [this](Input&) -> const DatumReader& { return reader_; });
  }
  std::shared_ptr<const FileDecoder> open_file(std::string_view head) const override {
    return open_container(head, columns_, request_);
  }

private:
  Schema columns_;
  ScanRequest request_;
  DatumReader reader_;
};

class AvroEncoder final : public Encoder {
public:
  AvroEncoder(NodePtr schema, const Schema& columns) : writer_{std::move(schema), columns} {}

  void encode(const Batch& batch, EncodedRows& out) const override { writer_.write(batch, "", out); }

private:
  DatumWriter writer_;
};

DecodingFormat decoding(const Schema& columns, const Options& given) {
  return {.make_decoder = [columns, schema = schema_of(columns, given)](const ScanRequest& request) {
    return std::make_shared<AvroDecoder>(schema, columns, request);
  }};
}

EncodingFormat encoding(const Schema& columns, const Options& given) {
  return {.encoder = std::make_shared<AvroEncoder>(schema_of(columns, given), columns)};
}

BulkWriterFactory writing(const Schema& columns, const Options& given) {
  const std::string codec = read_options<AvroOptions>(given).codec;
  if (codec != "snappy" && codec != "deflate" && codec != "null") throw unknown_codec(codec);
  return container_writing(schema_text(columns, given), codec, columns);
}

}  // namespace
}  // namespace weir::avro

namespace weir {

Format avro_format() {
  return {"avro", avro::decoding, avro::encoding, options_reference<avro::AvroOptions>("avro."),
          std::make_shared<BulkFormat>(BulkFormat{.writing = avro::writing})};
}

}  // namespace weir
