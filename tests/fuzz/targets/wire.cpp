// What nodes and their clients send each other. Whatever can be decoded must come back the same once encoded.
#include <array>

#include "actors/network/framing.hpp"
#include "actors/nodes/protocol.hpp"
#include "sql/nodes/requests.hpp"
#include "tests/fuzz/table_file.hpp"
#include "tests/fuzz/target.hpp"

namespace weir::fuzz {
namespace {

template <class Message>
std::optional<Message> round_trip(std::string_view bytes, Message (&decode)(std::string_view),
                                  std::string (&encode)(const Message&)) {
  std::optional<Message> message = unless_refused([&] { return decode(bytes); });
  if (!message) return std::nullopt;
  const std::string again = encode(*message);
  require_same("a message and its copy", again, encode(decode(again)));
  return message;
}

/// Reads every part of the messages that hold offsets.
void use(const nodes::Message& message) {
  if (const auto* refusal = std::get_if<nodes::Refusal>(&message)) refusal->error.report();
  const auto* down = std::get_if<actors::Down>(std::get_if<actors::Envelope>(&message));
  const auto* changes = down != nullptr ? std::get_if<actors::Changes>(&down->element) : nullptr;
  if (changes != nullptr) changes->batch.compact();
}

std::vector<nodes::Message> some_messages() {
  const Span span{std::make_shared<const Script>(Script{"job.sql", "SELECT\n\té"}), 8, 10};
  const checkpoints::NodeRecord record{.name = "scan", .splits = {{"file", "7"}}, .prepared = {"draft"}};
  return {actors::Envelope{actors::Down{{1, 2}, actors::Barrier{3}}},
          actors::Envelope{actors::ToTask{1, actors::Splits{.splits = {{}}, .watermarks = {{"file", 5}}}}},
          actors::Envelope{actors::Report{actors::Saved{1, {.records = "state"}}}},
          nodes::Assign{.attempt = "a", .addresses = {"node"}, .sites = {0, 1}, .outline = {{"scan", 1}}},
          nodes::Refusal{Error{"no"}.at(span).also(span, "here").hint("yes")},
          nodes::StartFrom{1, std::make_shared<const checkpoints::NodeRecord>(record), 2},
          nodes::Readings{{{1, {}}}}};
}

}  // namespace

void run(std::string_view input) {
  for (std::string_view rest = input; network::take_frame(rest);) continue;
  if (const auto message = round_trip(input, nodes::decode, nodes::encode)) use(*message);
  round_trip(input, session::decode_recipe, session::encode);
  round_trip(input, session::decode_request, session::encode);
  round_trip(input, session::decode_reply, session::encode);
}

std::vector<std::string> seeds() {
  std::vector<std::string> inputs{session::encode(session::StatementRecipe{}),
                                  session::encode(session::Request{session::Submission{}}),
                                  session::encode(session::Reply{{.id = "1", .name = "job"}})};
  for (const nodes::Message& message : some_messages()) inputs.push_back(nodes::encode(message));
  // The rows of the JSON files of the SQL cases.
  constexpr auto formats = std::to_array<std::string_view>({"json", "debezium-json"});
  for (const std::string& input : TableFile::from_cases(formats)) {
    const auto file = TableFile::parse(input, formats);
    const auto batch =
        file ? unless_refused([&] { return file->decoding().batch_of(file->lines()); }) : std::nullopt;
    if (!batch) continue;
    inputs.push_back(
        nodes::encode(actors::Envelope{actors::Down{{}, actors::Changes{batch->with_marks({{0, 1}})}}}));
  }
  return inputs;
}

}  // namespace weir::fuzz
