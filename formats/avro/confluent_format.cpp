#include <algorithm>
#include <map>
#include <mutex>
#include <set>

#include "core/bytes.hpp"
#include "core/errors.hpp"
#include "formats/avro/datum_reader.hpp"
#include "formats/avro/datum_writer.hpp"
#include "formats/avro/schema_registry.hpp"
#include "formats/built_in.hpp"

namespace weir::avro {
namespace {

// A message is a zero byte, the big-endian id of its schema, and a datum.
constexpr char magic = '\0';
using SchemaId = uint32_t;

constexpr size_t prefix_size = sizeof(magic) + sizeof(SchemaId);

/// Nothing if the message does not start as Confluent's do.
std::optional<SchemaId> schema_id_in(std::string_view message) {
  if (message.size() < prefix_size || message.front() != magic) return std::nullopt;
  return __builtin_bswap32(load<SchemaId>(&message[sizeof(magic)]));
}

struct ConfluentOptions {
  RegistryAccess registry;
  std::string subject;
  std::optional<std::string> schema;
  bool knows_credentials = true;
  Options unsupported;

  void declare(OptionTable& table) {
    table.add("url", registry.urls)
        .alias("schema-registry.url")
        .required()
        .doc("The registry, or several separated by `,`.");
    table.add("subject", subject)
        .alias("schema-registry.subject")
        .doc("What to register the schema under. Unset: the topic's name with `-value` or `-key`.");
    table.add("schema", schema)
        .alias("schema-registry.schema")
        .doc("The schema to write with, if not the one derived from the columns.");
    table.add("basic-auth.credentials-source", knows_credentials, {{"USER_INFO", true}, {"URL", true}})
        .doc("`USER_INFO` or `URL`. Credentials that are given are always used.");
    table.add("basic-auth.user-info", registry.user_info).doc("`user:password`.");
    table.add("bearer-auth.credentials-source", knows_credentials, {{"STATIC_TOKEN", true}})
        .doc("No other is supported.");
    table.add("bearer-auth.token", registry.token).doc("The token.");
    table.add_group("ssl.", unsupported).doc("Not supported: `https` trusts the system's certificates.");
  }

  static ConfluentOptions read(const Options& given) {
    auto options = read_options<ConfluentOptions>(given);
    if (!options.unsupported.empty()) {
      const Option& store = *options.unsupported.begin();
      throw input_error("'{}' is not supported", options.unsupported.full_key(store.key))
          .at(store.span)
          .hint("add the registry's certificate authority to the system's");
    }
    return options;
  }
};

/// Those of the record that `node` is, or has inside a union, an array or a map.
std::span<const Member> fields_in(const Node& node) {
  if (node.kind == Kind::record) return node.members;
  for (const Member& inner : node.members) {
    if (const auto fields = fields_in(*inner.node); !fields.empty()) return fields;
  }
  return {};
}

/// Where a writer lacks a field it is read as NULL, which would be wrong if the declared schema says
/// otherwise.
void refuse_fallbacks(const Node& declared, const Node& writer) {
  const std::span<const Member> written = fields_in(writer);
  for (const Member& field : fields_in(declared)) {
    if (const auto found = std::ranges::find(written, field.name, &Member::name); found != written.end()) {
      refuse_fallbacks(*field.node, *found->node);
    } else if (field.has_fallback) {
      throw input_error("it lacks the field `{}`, and the defaults and aliases of `schema` are not supported",
                        field.name);
    }
  }
}

class ConfluentDecoder final : public Decoder {
public:
  ConfluentDecoder(const RegistryAccess& registry, NodePtr declared, Schema columns, ScanRequest request)
      : registry_{registry},
        declared_{std::move(declared)},
        columns_{std::move(columns)},
        request_{std::move(request)} {}

  DecodedMessages decode(std::span<const Message> messages, const DecodeInput& input) const override {
    fetch_schemas(messages);
    const DatumReader* reader = nullptr;
    SchemaId reader_id = 0;
    return read_messages(messages, input, columns_, [&](Input& in) -> const DatumReader& {
      const std::optional<SchemaId> id = schema_id_in(in.take(prefix_size));
      if (!id)
        throw input_error("the message does not start as Confluent's do").hint("is its format `avro`?");
      if (reader == nullptr || reader_id != *id) {
        reader = &reader_of(*id);
        reader_id = *id;
      }
      return *reader;
    });
  }

  std::shared_ptr<const FileDecoder> open_file(std::string_view /*head*/) const override {
    throw input_error("`avro-confluent` is a format of messages").hint("files have the format `avro`");
  }

private:
  /// Before any message is read, so that a registry which refuses us fails the job, and is not taken for a
  /// fault of each message.
  void fetch_schemas(std::span<const Message> messages) const {
    std::set<SchemaId> ids;
    for (const Message& message : messages) {
      if (const auto id = schema_id_in(message.value_or(""))) ids.insert(*id);
    }
    const std::scoped_lock lock{mutex_};
    for (const SchemaId id : ids) {
      if (schemas_.contains(id)) continue;
      if (auto text = registry_.schema_with_id(id)) schemas_.emplace(id, std::move(*text));
    }
  }

  const DatumReader& reader_of(SchemaId id) const {
    const std::scoped_lock lock{mutex_};
    if (const auto known = readers_.find(id); known != readers_.end()) return known->second;
    const auto text = schemas_.find(id);
    if (text == schemas_.end())
      throw input_error("the schema registry has no Avro schema with the id {}", id);
    try {
      const NodePtr writer = parse_schema(text->second);
      if (declared_) refuse_fallbacks(*declared_, *writer);
      return readers_.try_emplace(id, writer, columns_, request_).first->second;
    } catch (Error& error) {
      throw std::move(error).within(fmt::format("schema {}", id));
    }
  }

  SchemaRegistry registry_;
  /// Null if the table names no schema.
  NodePtr declared_;
  Schema columns_;
  ScanRequest request_;
  mutable std::mutex mutex_;
  mutable std::map<SchemaId, std::string> schemas_;
  mutable std::map<SchemaId, DatumReader> readers_;
};

class ConfluentEncoder final : public Encoder {
public:
  ConfluentEncoder(const ConfluentOptions& options, const Schema& columns)
      : registry_{options.registry},
        subject_{options.subject},
        schema_{options.schema ? *options.schema : derive_schema(columns, Timestamps::legacy)},
        writer_{parse_schema(schema_), columns} {}

  void encode(const Batch& batch, EncodedRows& out) const override { writer_.write(batch, prefix(), out); }

private:
  // Registered with the first rows, since planning touches no server.
  std::string_view prefix() const {
    const std::scoped_lock lock{mutex_};
    if (prefix_.empty()) {
      const SchemaId id = __builtin_bswap32(registry_.register_schema(subject_, schema_));
      prefix_ = magic + std::string{bytes_of(id)};
    }
    return prefix_;
  }

  SchemaRegistry registry_;
  std::string subject_;
  std::string schema_;
  DatumWriter writer_;
  mutable std::mutex mutex_;
  mutable std::string prefix_;
};

DecodingFormat decoding(const Schema& columns, const Options& given) {
  const auto options = ConfluentOptions::read(given);
  const NodePtr declared = options.schema ? parse_schema(*options.schema) : nullptr;
  return {.make_decoder = [registry = options.registry, declared, columns](const ScanRequest& request) {
    return std::make_shared<ConfluentDecoder>(registry, declared, columns, request);
  }};
}

EncodingFormat encoding(const Schema& columns, const Options& given) {
  const auto options = ConfluentOptions::read(given);
  if (options.subject.empty()) throw input_error("writing needs the option '{}'", given.full_key("subject"));
  return {.encoder = std::make_shared<ConfluentEncoder>(options, columns)};
}

}  // namespace
}  // namespace weir::avro

namespace weir {

Format avro_confluent_format() {
  return {"avro-confluent", avro::decoding, avro::encoding,
          options_reference<avro::ConfluentOptions>("avro-confluent.")};
}

}  // namespace weir
